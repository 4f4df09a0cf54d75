// std::index_sequence, with which templates unroll over a pack of indices.
namespace std {
template <class T, T... Values> struct integer_sequence {
    typedef T value_type;
    static constexpr size_t size() { return sizeof...(Values); }
};
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;

template <class T, size_t Left, T... Values> struct __kc_counter : __kc_counter<T, Left - 1, Left - 1, Values...> {};
template <class T, T... Values> struct __kc_counter<T, 0, Values...> { typedef integer_sequence<T, Values...> type; };
template <class T, T Count> using make_integer_sequence = typename __kc_counter<T, Count>::type;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;
} // namespace std
