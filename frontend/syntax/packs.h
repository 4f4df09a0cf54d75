// Parameter packs, by rewriting lexemes. For each length of its pack, a variadic template is an ordinary one:
//
//     template <class... T> int f(T... x) { return (g(x) + ...) / sizeof...(T); }
//     template <class T:0, class T:1> int f(T:0 x:0, T:1 x:1) { return ((g(x:0) + (g(x:1)))) / 2ul; }
#ifndef KC_FRONTEND_SYNTAX_PACKS_H
#define KC_FRONTEND_SYNTAX_PACKS_H

#include "frontend/syntax/outline.h"

enum { PACK_LENGTH_LIMIT = 128 };

// Rewrites a template whose last header declares packs, giving each of them `length` members. Other packs stay. False
// after an error has been reported.
bool packs_expand(Symbols *symbols, const Outline *outline, unsigned length, Diagnostics *diagnostics, Outline *out);

#endif
