// The small parts of <algorithm> and <utility> that device code uses.
namespace std {
template <class T> constexpr T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr T max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> constexpr T clamp(const T &x, const T &low, const T &high) { return x < low ? low : high < x ? high : x; }

template <class T> constexpr remove_reference_t<T> &&move(T &&x) { return static_cast<remove_reference_t<T> &&>(x); }
template <class T> constexpr T &&forward(remove_reference_t<T> &x) { return static_cast<T &&>(x); }
template <class T> T &&declval();

template <class T> constexpr void swap(T &a, T &b) {
    T first = std::move(a);
    a = std::move(b);
    b = std::move(first);
}

template <class T, size_t N> constexpr size_t size(const T (&)[N]) { return N; }
template <class T, size_t N> constexpr T *begin(T (&array)[N]) { return array; }
template <class T, size_t N> constexpr T *end(T (&array)[N]) { return array + N; }
} // namespace std

namespace cuda {
namespace std = ::std;
}
