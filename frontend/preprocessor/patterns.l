/* The preprocessing tokens of C++. Every byte matches some rule, because skipped groups and host code may hold
   anything. No rule reads far ahead and then fails, which keeps scanning linear. */

%option reentrant prefix="kc_patterns_" extra-type="Scanner *"
%option 8bit full ecs never-interactive nodefault warn
%option noyywrap noinput nounput nounistd noyyalloc noyyrealloc noyyfree

%top{
#include "frontend/preprocessor/scanner.h"
}

%{
#define YY_DECL int patterns_match(yyscan_t yyscanner)
#define YY_INPUT(buffer, result, size) ((result) = 0)

/* Flex would exit. With one buffer given whole, and memory from an arena, none of its failures can happen. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, __builtin_trap())

#define FOUND(kind) return yyextra->start = yytext, yyextra->end = yytext + yyleng, (kind)
#define ALTERNATIVE(kind) yyextra->is_alternative = true; FOUND(kind)
%}

%x COMMENT RAW

TAIL        [\x80-\xbf]
/* Beyond ASCII, a name takes all but the blocks of spaces, punctuation and symbols. */
WIDE_LETTER \xc2[\xaa\xb5\xba]|\xc3[\x80-\x96\x98-\xb6\xb8-\xbf]|[\xc4-\xdf]{TAIL}|[\xe0\xe1\xe4-\xed]{TAIL}{2}|\xe3[\x81-\xbf]{TAIL}|\xf0[\x90-\x9e\xa0-\xbf]{TAIL}{2}
WIDE_OTHER  [\xc2-\xdf]{TAIL}|[\xe0-\xef]{TAIL}{2}|[\xf0-\xf4]{TAIL}{3}
ODD_SPACE   \xc2?\xa0|\xe2\x80[\x80-\x8b\xaf]|\xe2\x81[\x9f\xa0]|\xe3\x80\x80|\xef\xbb\xbf
LETTER      [A-Za-z_$]|{WIDE_LETTER}
PREFIX      (u8|u|U|L)?
DELIMITER   [^ ()\\\t\v\f\n"]{0,16}
IN_STRING   ([^"\\\n]|\\.)*
IN_QUOTES   ([^'\\\n]|\\.)*

%%

[ \t\v\f\r]+|"//".* yyextra->after_space = true;
\n[ \t\n]*          yyextra->starts_line = true;
{ODD_SPACE}         yyextra->after_space = true; scanner_saw_odd_space(yyextra, yytext);

"/*"                yyextra->start = yytext; yyextra->after_space = true; BEGIN(COMMENT);
<COMMENT>[^*]+|"*"  ;
<COMMENT>"*/"       BEGIN(INITIAL);
<COMMENT><<EOF>>    scanner_saw_no_end(yyextra, "comment"); return PP_END;

{PREFIX}R\"{DELIMITER}\( {
    yyextra->start = yytext;
    yyextra->delimiter = strchr(yytext, '"') + 1;
    yyextra->delimiter_length = (size_t)(yytext + yyleng - 1 - yyextra->delimiter);
    BEGIN(RAW);
}
<RAW>\){DELIMITER}\" {
    if ((size_t)yyleng - 2 == yyextra->delimiter_length &&
        memcmp(yytext + 1, yyextra->delimiter, yyextra->delimiter_length) == 0) {
        BEGIN(INITIAL);
        yyextra->end = yytext + yyleng;
        yyextra->is_raw = true;
        return PP_STRING;
    }
}
<RAW>[^)]+|\)       ;
<RAW><<EOF>>        scanner_saw_no_end(yyextra, "raw string"); return PP_END;

{PREFIX}\"{IN_STRING}\"                     FOUND(PP_STRING);
{PREFIX}'{IN_QUOTES}'                       FOUND(PP_CHARACTER);
{PREFIX}(\"{IN_STRING}|'{IN_QUOTES})        FOUND(PP_OTHER);
\.?[0-9]({LETTER}|[0-9.]|[eEpP][-+]|'[0-9A-Za-z_])* FOUND(PP_NUMBER);

"("         FOUND(PP_LEFT_PAREN);
")"         FOUND(PP_RIGHT_PAREN);
"["         FOUND(PP_LEFT_BRACKET);
"]"         FOUND(PP_RIGHT_BRACKET);
"{"         FOUND(PP_LEFT_BRACE);
"}"         FOUND(PP_RIGHT_BRACE);
";"         FOUND(PP_SEMICOLON);
","         FOUND(PP_COMMA);
":"         FOUND(PP_COLON);
"::"        FOUND(PP_SCOPE);
"?"         FOUND(PP_QUESTION);
"."         FOUND(PP_DOT);
"..."       FOUND(PP_ELLIPSIS);
"->"        FOUND(PP_ARROW);
".*"        FOUND(PP_DOT_STAR);
"->*"       FOUND(PP_ARROW_STAR);
"+"         FOUND(PP_PLUS);
"-"         FOUND(PP_MINUS);
"*"         FOUND(PP_STAR);
"/"         FOUND(PP_SLASH);
"%"         FOUND(PP_PERCENT);
"&"         FOUND(PP_AMPERSAND);
"|"         FOUND(PP_BAR);
"^"         FOUND(PP_CARET);
"~"         FOUND(PP_TILDE);
"!"         FOUND(PP_NOT);
"<<"        FOUND(PP_SHIFT_LEFT);
">>"        FOUND(PP_SHIFT_RIGHT);
"&&"        FOUND(PP_AND_AND);
"||"        FOUND(PP_OR_OR);
"++"        FOUND(PP_INCREMENT);
"--"        FOUND(PP_DECREMENT);
"<"         FOUND(PP_LESS);
">"         FOUND(PP_GREATER);
"<="        FOUND(PP_LESS_EQUAL);
">="        FOUND(PP_GREATER_EQUAL);
"=="        FOUND(PP_EQUAL);
"!="        FOUND(PP_NOT_EQUAL);
"="         FOUND(PP_ASSIGN);
"+="        FOUND(PP_PLUS_ASSIGN);
"-="        FOUND(PP_MINUS_ASSIGN);
"*="        FOUND(PP_STAR_ASSIGN);
"/="        FOUND(PP_SLASH_ASSIGN);
"%="        FOUND(PP_PERCENT_ASSIGN);
"&="        FOUND(PP_AMPERSAND_ASSIGN);
"|="        FOUND(PP_BAR_ASSIGN);
"^="        FOUND(PP_CARET_ASSIGN);
"<<="       FOUND(PP_SHIFT_LEFT_ASSIGN);
">>="       FOUND(PP_SHIFT_RIGHT_ASSIGN);
"#"         FOUND(PP_HASH);
"##"        FOUND(PP_HASH_HASH);

"<%"        ALTERNATIVE(PP_LEFT_BRACE);
"%>"        ALTERNATIVE(PP_RIGHT_BRACE);
"<:"        ALTERNATIVE(PP_LEFT_BRACKET);
":>"        ALTERNATIVE(PP_RIGHT_BRACKET);
"%:"        ALTERNATIVE(PP_HASH);
"%:%:"      ALTERNATIVE(PP_HASH_HASH);
"and"       ALTERNATIVE(PP_AND_AND);
"or"        ALTERNATIVE(PP_OR_OR);
"not"       ALTERNATIVE(PP_NOT);
"xor"       ALTERNATIVE(PP_CARET);
"bitand"    ALTERNATIVE(PP_AMPERSAND);
"bitor"     ALTERNATIVE(PP_BAR);
"compl"     ALTERNATIVE(PP_TILDE);
"and_eq"    ALTERNATIVE(PP_AMPERSAND_ASSIGN);
"or_eq"     ALTERNATIVE(PP_BAR_ASSIGN);
"xor_eq"    ALTERNATIVE(PP_CARET_ASSIGN);
"not_eq"    ALTERNATIVE(PP_NOT_EQUAL);
    /* `vector<::name>` holds no digraph. */
"<::"[^:>]  yyless(1); FOUND(PP_LESS);

{LETTER}({LETTER}|[0-9])*   FOUND(PP_IDENTIFIER);
{WIDE_OTHER}|.              FOUND(PP_OTHER);
<<EOF>>                     return PP_END;

%%

void *yyalloc(yy_size_t size, yyscan_t yyscanner) { return arena_allocate(yyget_extra(yyscanner)->arena, size, 1); }

void *yyrealloc(void *memory, yy_size_t size, yyscan_t yyscanner) {
    (void)memory, (void)size, (void)yyscanner;
    YY_FATAL_ERROR("only a buffer that flex fills itself would grow");
}

void yyfree(void *memory, yyscan_t yyscanner) { (void)memory, (void)yyscanner; }

void patterns_start(Scanner *scanner, size_t length) {
    yylex_init_extra(scanner, &scanner->flex);
    yy_scan_buffer(scanner->copy, length + 2, scanner->flex);
}
