__global__ void add_up(int *sum, const int *terms, int count) {
    for (int k = 0; k < count; k++)
        *sum += terms[k];
}
