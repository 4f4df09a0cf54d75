// Shared by the kernel and the program.
#ifndef BINS_H
#define BINS_H

#define BINS 8

#endif
