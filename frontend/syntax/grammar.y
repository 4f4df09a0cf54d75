/* The grammar of CUDA's C++. Its actions only build the tree of frontend/syntax/tree.h.
 *
 * It parses one declaration, statement or list at a time: the first token says which. The filter has settled all that
 * C++ leaves to name lookup or to long lookahead, so a name arrives whole as NAME, TYPE_NAME or CONSTRUCTED, a
 * declarator's parenthesis differs from the others, and whatever stands in braces is the one token BRACES. */

%require "3.8"
%define api.prefix {kc_grammar_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.location.type {LexemePointer}
%define parse.error custom
%locations
%param {Filter *filter}
%expect 0

%code requires {
#include "frontend/syntax/tree.h"
typedef struct Filter Filter;
typedef const Lexeme *LexemePointer;
}

%code {
#include "frontend/syntax/filter.h"

#define ARENA (filter->parser->arena)
#define NODE(kind, operation, lexeme, first, second) syntax_new(ARENA, SYNTAX_##kind, operation, lexeme, first, second)
#define BINARY(operation, lexeme, left, right) NODE(BINARY, operation, lexeme, left, right)
#define STATEMENT(kind_, ...) syntax_statement(ARENA, (SyntaxStatement){.kind = WRITTEN_##kind_, .lexeme = __VA_ARGS__})
#define SPECIFIERS(lexeme, ...) syntax_specifiers(ARENA, (Specifiers){.location = (lexeme)->location, __VA_ARGS__})
#define DECLARATION(kind_, lexeme, first, ...) \
    syntax_declaration(ARENA, (Declaration){.kind = DECLARE_##kind_, .location = (lexeme)->location, __VA_ARGS__}, first)
#define DERIVE(declarator, kind_, lexeme, ...) \
    syntax_derive(ARENA, declarator, (Derivation){.kind = DERIVE_##kind_, .location = (lexeme)->location, __VA_ARGS__})

#define YYLLOC_DEFAULT(whole, parts, count) ((whole) = (count) ? YYRHSLOC(parts, 1) : filter->current)

/* Parsers nest, so the stack starts small. It grows in the arena, which nothing can leak from. */
#define YYINITDEPTH 24
#define YYMAXDEPTH 100000
#define YYMALLOC(size) arena_allocate(ARENA, 1, size)
#define YYFREE(memory) ((void)(memory))

static void kc_grammar_error(const Lexeme **location, Filter *filter, const char *message) {
    (void)message;
    report_error(filter->parser->diagnostics, (*location)->location, "this statement nests deeper than the limit");
}
}

%union {
    unsigned words;
    Name *name;
    Syntax *syntax;
    SyntaxStatement *statement;
    Declaration *declaration;
    Declarator *declarator;
    Specifiers *specifiers;
    ClassSpecifier *class_specifier;
    DeclarationList parameters;
    MemberInitializerList member_initializers;
}

%token START_DECLARATION START_STATEMENT START_EXPRESSION START_PARAMETER START_ARGUMENTS START_INITIALIZERS
%token <name> NAME "a name" TYPE_NAME "a type" TAG "a tag"
%token <specifiers> CONSTRUCTED /* the type of T(...) or T{...} */
%token <words> BASIC QUALIFIER SPECIFIER CLASS_KEY
%token NUMBER CHARACTER STRING "a string" TRUTH NULLPTR THIS LAMBDA
%token BRACES "'{'" CLASS_BODY PARENTHESES BINDINGS GROUP /* the `(` of int (*p)[3] */
%token BASES_COLON INITIALIZERS_COLON RANGE_COLON RESULT_ARROW ATTRIBUTE TRAILING_ATTRIBUTE UNROLL
%token IF IF_CONSTEXPR ELSE FOR WHILE "'while'" DO SWITCH CASE DEFAULT BREAK CONTINUE RETURN
%token USING NAMESPACE STATIC_ASSERT DELETE SIZEOF ALIGNOF OFFSETOF CAST
%token ELLIPSIS ARROW INCREMENT DECREMENT SHIFT_LEFT SHIFT_RIGHT LESS_EQUAL GREATER_EQUAL EQUAL NOT_EQUAL AND_AND OR_OR
%token COMPOUND

/* Kinds of lexeme that the filter never passes on. */
%token SCOPE TEMPLATE TYPENAME OPERATOR DECLTYPE NOEXCEPT ACCESS PRAGMA_END STRAY UNSUPPORTED

%type <words> pointer_words method_qualifiers
%type <name> any_name
%type <syntax> expression optional_expression assignment conditional binary cast unary postfix primary braces
%type <syntax> clause arguments argument_list template_arguments template_argument initializers initializer message
%type <syntax> direct_initializer member_value
%type <statement> statement body label unlabelled condition optional_condition selection_head loop
%type <declaration> declaration entities other_declaration parameter type_name
%type <declarator> declarator direct_declarator full_declarator init_declarator
%type <specifiers> specifiers specifier base basic_words
%type <class_specifier> class_specifier class_key class_head class_bases
%type <parameters> parameters
%type <member_initializers> member_initializers

%precedence THEN
%precedence ELSE
%left OR_OR
%left AND_AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'

%%

goal
    : START_DECLARATION declaration { filter->out->declaration = $2; }
    | START_DECLARATION init_declarator
        { filter->out->declaration = DECLARATION(ENTITIES, @2, $2, .specifiers = SPECIFIERS(@2, .words = 0)); }
    | START_STATEMENT statement
        {
            /* More statements may follow. Only an `if` with no `else` has looked at the next one. */
            filter->out->statement = $2;
            filter->out->next = yychar == TOKEN_KC_GRAMMAR_EMPTY ? filter->span.begin : filter->current;
            YYACCEPT;
        }
    | START_EXPRESSION expression { filter->out->expression = $2; }
    | START_PARAMETER parameter { filter->out->declaration = $2; }
    | START_ARGUMENTS template_arguments { filter->out->expression = $2; }
    | START_INITIALIZERS initializers { filter->out->expression = $2; }
    | START_INITIALIZERS initializers ',' { filter->out->expression = $2; }
    ;

/* Declarations */

declaration: entities | other_declaration;

entities
    : specifiers init_declarator { $$ = DECLARATION(ENTITIES, @1, $2, .specifiers = $1); }
    | entities ',' init_declarator { VECTOR_PUSH(ARENA, &$1->declarators, $3); }
    ;

other_declaration
    : USING any_name { $$ = DECLARATION(USING, @1, NULL, .name = $2); }
    | USING NAMESPACE any_name { $$ = DECLARATION(USING_NAMESPACE, @1, NULL, .name = $3); }
    | USING any_name '=' type_name
        {
            $$ = $4;
            $$->specifiers->words |= WORD_TYPEDEF;
            $$->declarators.items[0]->name = $2;
            $$->declarators.items[0]->location = name_location($2);
        }
    | NAMESPACE any_name '=' any_name { $$ = DECLARATION(NAMESPACE_ALIAS, @1, NULL, .alias = $2, .name = $4); }
    | STATIC_ASSERT '(' assignment message ')' { $$ = DECLARATION(ASSERTION, @1, NULL, .condition = $3, .message = $4); }
    ;

any_name: NAME | TYPE_NAME;
message: %empty { $$ = NULL; } | ',' STRING { $$ = NODE(LITERAL, 0, @2, NULL, NULL); };

specifiers: specifier | specifiers specifier { $$ = syntax_merge_specifiers(ARENA, $1, $2); };

specifier
    : BASIC { $$ = SPECIFIERS(@1, .words = $1); }
    | QUALIFIER { $$ = SPECIFIERS(@1, .words = $1); }
    | SPECIFIER { $$ = SPECIFIERS(@1, .words = $1); }
    | TYPE_NAME { $$ = SPECIFIERS(@1, .name = $1); }
    | class_specifier { $$ = SPECIFIERS(@1, .class_specifier = $1); }
    | ATTRIBUTE { $$ = SPECIFIERS(@1, .words = 0); VECTOR_PUSH(ARENA, &$$->attributes, @1); }
    ;

class_specifier
    : class_key TAG { $1->name = $2; }
    | class_head CLASS_BODY { $1->body = @2; }
    | class_bases CLASS_BODY { $1->body = @2; }
    ;

class_key
    : CLASS_KEY { $$ = ARENA_NEW(ARENA, ClassSpecifier); $$->keyword = @1; $$->key = (ClassKey)$1; }
    | class_key ATTRIBUTE { VECTOR_PUSH(ARENA, &$1->attributes, @2); }
    ;

class_head: class_key | class_key TAG { $1->name = $2; };

class_bases
    : class_head BASES_COLON base { VECTOR_PUSH(ARENA, &$1->bases, $3); }
    | class_bases ',' base { VECTOR_PUSH(ARENA, &$1->bases, $3); }
    ;

base: TYPE_NAME { $$ = SPECIFIERS(@1, .name = $1); } | basic_words;

basic_words
    : BASIC { $$ = SPECIFIERS(@1, .words = $1); }
    | basic_words BASIC { $$ = syntax_merge_specifiers(ARENA, $1, &(Specifiers){.words = $2}); }
    ;

init_declarator
    : full_declarator
    | full_declarator braces { $1->initializer = $2; }
    | full_declarator '=' clause { $1->initializer = $3; $1->has_equals = true; }
    | full_declarator '=' DEFAULT { $1->is_defaulted = true; }
    | full_declarator '=' DELETE { $1->is_deleted = true; }
    | full_declarator ':' conditional { $1->bit_width = $3; }
    | full_declarator INITIALIZERS_COLON member_initializers braces
        { $1->member_initializers = $3; $1->initializer = $4; }
    ;

member_initializers
    : NAME member_value
        { $$ = (MemberInitializerList){0}; VECTOR_PUSH(ARENA, &$$, (MemberInitializer){$1, $2}); }
    | member_initializers ',' NAME member_value { VECTOR_PUSH(ARENA, &$$, (MemberInitializer){$3, $4}); }
    ;

/* These wait, like a body, until the parameters are in scope. */
member_value: braces | PARENTHESES { $$ = NODE(BRACES, '(', @1, NULL, NULL); };

direct_initializer: arguments | braces;

full_declarator: declarator | declarator RESULT_ARROW type_name { $1->trailing_result = $3; };

/* One set of rules serves named and abstract declarators; the checker says where a name is needed. */
declarator
    : direct_declarator
    | '*' pointer_words declarator { $$ = DERIVE($3, POINTER, @1, .words = $2); }
    | '*' pointer_words ATTRIBUTE declarator {
        $$ = DERIVE($4, POINTER, @1, .words = $2);
        VECTOR_PUSH(ARENA, &$$->attributes, @3);
    }
    | '&' pointer_words declarator { $$ = DERIVE($3, REFERENCE, @1, .words = $2); }
    | AND_AND pointer_words declarator { $$ = DERIVE($3, RVALUE_REFERENCE, @1, .words = $2); }
    ;

pointer_words: %empty { $$ = 0; } | pointer_words QUALIFIER { $$ = $1 | $2; } | pointer_words SPECIFIER { $$ = $1 | $2; };
method_qualifiers: %empty { $$ = 0; } | method_qualifiers QUALIFIER { $$ = $1 | $2; };

direct_declarator
    : %empty { $$ = syntax_declarator(ARENA, @$->location, NULL); }
    | NAME { $$ = syntax_declarator(ARENA, @1->location, $1); }
    | GROUP declarator ')' { $$ = $2; }
    | BINDINGS { $$ = syntax_declarator(ARENA, @1->location, NULL); $$->bindings = @1; }
    | direct_declarator TRAILING_ATTRIBUTE { VECTOR_PUSH(ARENA, &$1->attributes, @2); }
    | direct_declarator '[' pointer_words optional_expression ']' { $$ = DERIVE($1, ARRAY, @2, .length = $4); }
    | direct_declarator '(' ')' method_qualifiers { $$ = DERIVE($1, FUNCTION, @2, .words = $4); }
    | direct_declarator '(' parameters ')' method_qualifiers
        { $$ = DERIVE($1, FUNCTION, @2, .parameters = $3, .words = $5); }
    | direct_declarator '(' parameters ',' ELLIPSIS ')' method_qualifiers
        { $$ = DERIVE($1, FUNCTION, @2, .parameters = $3, .words = $7, .is_variadic = true); }
    | direct_declarator '(' argument_list ')' { $1->initializer = $3; }
    ;

parameters
    : parameter { $$ = (DeclarationList){0}; VECTOR_PUSH(ARENA, &$$, $1); }
    | parameters ',' parameter { VECTOR_PUSH(ARENA, &$$, $3); }
    ;

parameter: type_name | type_name '=' clause { $1->declarators.items[0]->initializer = $3; };
type_name: specifiers declarator { $$ = DECLARATION(ENTITIES, @1, $2, .specifiers = $1); };

/* Statements. In a block, a label is a statement of its own. */

statement: unlabelled | label;
body: unlabelled | label body { $1->body = $2; };

label
    : NAME ':' { $$ = STATEMENT(LABEL, @1); }
    | CASE conditional ':' { $$ = STATEMENT(CASE, @1, .expression = $2); }
    | CASE conditional ELLIPSIS conditional ':' { $$ = STATEMENT(CASE, @1, .expression = $2, .last = $4); }
    | DEFAULT ':' { $$ = STATEMENT(CASE, @1); }
    ;

unlabelled
    : ';' { $$ = STATEMENT(EMPTY, @1); }
    | condition ';'
    | other_declaration ';' { $$ = STATEMENT(DECLARATION, @1, .declaration = $1); }
    | BRACES { $$ = STATEMENT(BLOCK, @1); }
    | IF selection_head body %prec THEN { $$ = $2; $$->lexeme = @1; $$->body = $3; }
    | IF selection_head body ELSE body { $$ = $2; $$->lexeme = @1; $$->body = $3; $$->otherwise = $5; }
    | SWITCH selection_head body { $$ = $2; $$->kind = WRITTEN_SWITCH; $$->lexeme = @1; $$->body = $3; }
    | loop
    | UNROLL loop { $$ = $2; $$->unroll = @1; }
    | BREAK ';' { $$ = STATEMENT(BREAK, @1); }
    | CONTINUE ';' { $$ = STATEMENT(CONTINUE, @1); }
    | RETURN optional_expression ';' { $$ = STATEMENT(RETURN, @1, .expression = $2); }
    | RETURN braces ';' { $$ = STATEMENT(RETURN, @1, .expression = $2); }
    ;

selection_head
    : '(' condition ')' { $$ = STATEMENT(IF, @1, .condition = $2); }
    | '(' condition ';' condition ')' { $$ = STATEMENT(IF, @1, .start = $2, .condition = $4); }
    | IF_CONSTEXPR selection_head { $$ = $2; $$->is_constexpr = true; }
    ;

loop
    : WHILE '(' condition ')' body { $$ = STATEMENT(FOR, @1, .condition = $3, .body = $5); }
    | DO body WHILE '(' condition ')' ';' { $$ = STATEMENT(DO, @1, .body = $2, .condition = $5); }
    | FOR '(' optional_condition ';' optional_condition ';' optional_expression ')' body
        { $$ = STATEMENT(FOR, @1, .start = $3, .condition = $5, .expression = $7, .body = $9); }
    | FOR '(' type_name RANGE_COLON clause ')' body
        { $$ = STATEMENT(RANGE_FOR, @1, .declaration = $3, .expression = $5, .body = $7); }
    ;

condition
    : expression { $$ = STATEMENT(EXPRESSION, @1, .expression = $1); }
    | entities { $$ = STATEMENT(DECLARATION, @1, .declaration = $1); }
    ;

optional_condition: %empty { $$ = NULL; } | condition;

/* Expressions */

optional_expression: %empty { $$ = NULL; } | expression;
expression: assignment | expression ',' assignment { $$ = BINARY(',', @2, $1, $3); };
clause: assignment | braces;
braces: BRACES { $$ = NODE(BRACES, 0, @1, NULL, NULL); };

assignment
    : conditional
    | binary '=' clause { $$ = NODE(ASSIGN, '=', @2, $1, $3); }
    | binary COMPOUND clause { $$ = NODE(ASSIGN, (int)@2->value, @2, $1, $3); }
    ;

conditional
    : binary
    | binary '?' ':' assignment { $$ = NODE(ELSE, 0, @2, $1, $4); }
    | binary '?' expression ':' assignment { $$ = NODE(CONDITIONAL, 0, @2, $1, $3); $$->operands[2] = $5; }
    ;

binary
    : cast
    | binary '*' binary { $$ = BINARY('*', @2, $1, $3); }
    | binary '/' binary { $$ = BINARY('/', @2, $1, $3); }
    | binary '%' binary { $$ = BINARY('%', @2, $1, $3); }
    | binary '+' binary { $$ = BINARY('+', @2, $1, $3); }
    | binary '-' binary { $$ = BINARY('-', @2, $1, $3); }
    | binary SHIFT_LEFT binary { $$ = BINARY(TOKEN_SHIFT_LEFT, @2, $1, $3); }
    | binary SHIFT_RIGHT binary { $$ = BINARY(TOKEN_SHIFT_RIGHT, @2, $1, $3); }
    | binary '<' binary { $$ = BINARY('<', @2, $1, $3); }
    | binary '>' binary { $$ = BINARY('>', @2, $1, $3); }
    | binary LESS_EQUAL binary { $$ = BINARY(TOKEN_LESS_EQUAL, @2, $1, $3); }
    | binary GREATER_EQUAL binary { $$ = BINARY(TOKEN_GREATER_EQUAL, @2, $1, $3); }
    | binary EQUAL binary { $$ = BINARY(TOKEN_EQUAL, @2, $1, $3); }
    | binary NOT_EQUAL binary { $$ = BINARY(TOKEN_NOT_EQUAL, @2, $1, $3); }
    | binary '&' binary { $$ = BINARY('&', @2, $1, $3); }
    | binary '^' binary { $$ = BINARY('^', @2, $1, $3); }
    | binary '|' binary { $$ = BINARY('|', @2, $1, $3); }
    | binary AND_AND binary { $$ = BINARY(TOKEN_AND_AND, @2, $1, $3); }
    | binary OR_OR binary { $$ = BINARY(TOKEN_OR_OR, @2, $1, $3); }
    ;

cast: unary | '(' type_name ')' cast { $$ = NODE(CAST, CAST_C, @1, $4, NULL); $$->type = $2; };

unary
    : postfix
    | prefix_operator cast { $$ = NODE(PREFIX, @1->kind, @1, $2, NULL); }
    | measure unary { $$ = NODE(MEASURE, @1->kind, @1, $2, NULL); }
    | measure '(' type_name ')' { $$ = NODE(MEASURE, @1->kind, @1, NULL, NULL); $$->type = $3; }
    ;

prefix_operator: '+' | '-' | '~' | '!' | '*' | '&' | INCREMENT | DECREMENT;
measure: SIZEOF | ALIGNOF;

postfix
    : primary
    | postfix '[' expression ']' { $$ = NODE(INDEX, '[', @2, $1, $3); }
    | postfix arguments { $$ = NODE(CALL, '(', @2, $1, $2); }
    | postfix '.' NAME { $$ = NODE(MEMBER, '.', @2, $1, NULL); $$->name = $3; }
    | postfix ARROW NAME { $$ = NODE(MEMBER, TOKEN_ARROW, @2, $1, NULL); $$->name = $3; }
    | postfix INCREMENT { $$ = NODE(POSTFIX, TOKEN_INCREMENT, @2, $1, NULL); }
    | postfix DECREMENT { $$ = NODE(POSTFIX, TOKEN_DECREMENT, @2, $1, NULL); }
    ;

primary
    : NAME { $$ = NODE(NAME, 0, name_last($1)->lexeme, NULL, NULL); $$->name = $1; }
    | literal { $$ = NODE(LITERAL, 0, @1, NULL, NULL); }
    | LAMBDA { $$ = NODE(LAMBDA, 0, @1, NULL, NULL); }
    | '(' expression ')' { $$ = NODE(PARENTHESES, 0, @1, $2, NULL); }
    | '(' BRACES ')' { $$ = NODE(BLOCK, 0, @2, NULL, NULL); }
    | '(' type_name ')' braces { $$ = NODE(CONSTRUCT, 0, @1, $4, NULL); $$->type = $2; }
    | CONSTRUCTED direct_initializer
        {
            $$ = NODE(CONSTRUCT, 0, @1, $2, NULL);
            $$->type = DECLARATION(ENTITIES, @1, syntax_declarator(ARENA, @1->location, NULL), .specifiers = $1);
        }
    | CAST '<' type_name '>' '(' expression ')' { $$ = NODE(CAST, (int)@1->value, @1, $6, NULL); $$->type = $3; }
    | OFFSETOF '(' type_name ',' postfix ')' { $$ = NODE(OFFSETOF, 0, @1, $5, NULL); $$->type = $3; }
    ;

literal: NUMBER | CHARACTER | STRING | TRUTH | NULLPTR | THIS;

arguments
    : '(' ')' { $$ = NODE(ARGUMENTS, 0, @1, NULL, NULL); }
    | '(' argument_list ')' { $$ = $2; }
    ;

argument_list
    : clause { $$ = NODE(ARGUMENTS, 0, @1, NULL, NULL); VECTOR_PUSH(ARENA, &$$->list, $1); }
    | argument_list ',' clause { VECTOR_PUSH(ARENA, &$1->list, $3); }
    ;

template_arguments
    : template_argument { $$ = NODE(ARGUMENTS, 0, @1, NULL, NULL); VECTOR_PUSH(ARENA, &$$->list, $1); }
    | template_arguments ',' template_argument { VECTOR_PUSH(ARENA, &$1->list, $3); }
    ;

template_argument: conditional | type_name { $$ = NODE(TYPE, 0, @1, NULL, NULL); $$->type = $1; };

initializers
    : initializer { $$ = NODE(ARGUMENTS, 0, @1, NULL, NULL); VECTOR_PUSH(ARENA, &$$->list, $1); }
    | initializers ',' initializer { VECTOR_PUSH(ARENA, &$1->list, $3); }
    ;

initializer
    : clause
    | '.' NAME '=' clause { $$ = NODE(DESIGNATED, 0, name_last($2)->lexeme, $4, NULL); }
    | '[' conditional ']' '=' clause { $$ = NODE(DESIGNATED, 0, @1, $5, $2); }
    | '.' NAME braces { $$ = NODE(DESIGNATED, 0, name_last($2)->lexeme, $3, NULL); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Filter *filter) {
    yysymbol_kind_t symbols[YYNTOKENS];
    const char *expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    for (int i = 0; i < count; i++)
        expected[i] = symbols[i] == YYSYMBOL_YYEOF ? "" : yysymbol_name(symbols[i]);
    filter_report_syntax_error(filter, expected, count);
    return 0;
}
