// Constructors of the syntax tree.
#include "frontend/syntax/tree.h"

Syntax *syntax_new(Arena *arena, SyntaxKind kind, int operation, const Lexeme *lexeme, Syntax *first, Syntax *second) {
    Syntax *syntax = ARENA_NEW(arena, Syntax);
    *syntax = (Syntax){.kind = kind, .operation = operation, .lexeme = lexeme, .operands = {first, second}};
    return syntax;
}

SyntaxStatement *syntax_statement(Arena *arena, SyntaxStatement statement) {
    SyntaxStatement *copy = ARENA_NEW(arena, SyntaxStatement);
    *copy = statement;
    return copy;
}

Declaration *syntax_declaration(Arena *arena, Declaration declaration, Declarator *first) {
    Declaration *copy = ARENA_NEW(arena, Declaration);
    *copy = declaration;
    if (first) {
        copy->declarators.items = ARENA_NEW(arena, Declarator *);
        copy->declarators.items[0] = first;
        copy->declarators.count = copy->declarators.capacity = 1;
    }
    return copy;
}

Declarator *syntax_declarator(Arena *arena, Location location, Name *name) {
    Declarator *declarator = ARENA_NEW(arena, Declarator);
    declarator->location = name ? name_location(name) : location;
    declarator->name = name;
    return declarator;
}

Declarator *syntax_derive(Arena *arena, Declarator *declarator, Derivation derivation) {
    VECTOR_PUSH(arena, &declarator->derivations, derivation);
    declarator->words |= derivation.words & ~(unsigned)(WORD_CONST | WORD_VOLATILE | WORD_RESTRICT);
    return declarator;
}

Specifiers *syntax_specifiers(Arena *arena, Specifiers specifiers) {
    Specifiers *copy = ARENA_NEW(arena, Specifiers);
    *copy = specifiers;
    return copy;
}

Specifiers *syntax_merge_specifiers(Arena *arena, Specifiers *specifiers, const Specifiers *more) {
    const unsigned words = more->words & specifiers->words & WORD_LONG ? WORD_LONG_LONG : more->words;
    const bool was_named = specifiers->name || specifiers->class_specifier;
    const bool is_named = more->name || more->class_specifier;
    specifiers->has_conflict |= (words & specifiers->words & WORDS_OF_TYPE) || (was_named && is_named);
    specifiers->words |= words;
    if (is_named) {
        specifiers->name = more->name;
        specifiers->class_specifier = more->class_specifier;
    }
    // An attribute after a class's closing brace belongs to the class.
    ClassSpecifier *owner = specifiers->class_specifier;
    VECTOR_FOR_EACH (attribute, &more->attributes)
        VECTOR_PUSH(arena, owner && owner->body ? &owner->attributes : &specifiers->attributes, *attribute);
    return specifiers;
}
