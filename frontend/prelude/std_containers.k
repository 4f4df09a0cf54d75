// std::array and std::pair.
namespace std {
template <class T, size_t N> struct array {
    typedef T value_type;
    T elements[N];
    constexpr T &operator[](size_t i) { return elements[i]; }
    constexpr const T &operator[](size_t i) const { return elements[i]; }
    constexpr T *data() { return elements; }
    constexpr const T *data() const { return elements; }
    constexpr T *begin() { return elements; }
    constexpr const T *begin() const { return elements; }
    constexpr T *end() { return elements + N; }
    constexpr const T *end() const { return elements + N; }
    constexpr T &front() { return elements[0]; }
    constexpr const T &front() const { return elements[0]; }
    constexpr T &back() { return elements[N - 1]; }
    constexpr const T &back() const { return elements[N - 1]; }
    static constexpr size_t size() { return N; }
    constexpr void fill(const T &value) {
        for (T &element : elements)
            element = value;
    }
};

template <class A, class B> struct pair {
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(const A &a, const B &b) : first(a), second(b) {}
    template <class C, class D> constexpr pair(const pair<C, D> &other) : first(other.first), second(other.second) {}
};

template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return {a, b}; }
} // namespace std
