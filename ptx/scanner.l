/* The tokens of PTX, and `parse`, which joins the scanner to the grammar. */
%option reentrant noyywrap nounput noinput nodefault batch never-interactive nounistd 8bit
%option prefix="warpsim_ptx_" extra-type="ScanState*"

%top{
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "parser.hpp"
#include "ptx/expression.hpp"

using namespace warpsim::ptx;

struct ScanState {
  Location token;       // Where the current token starts.
  Location next{1, 1};
  Location opening;     // Of the comment or section that is being skipped.
  unsigned nesting = 0;
  unsigned section_nesting = 0;

  void advance(std::string_view text) {
    token = next;
    next = text == "\n" ? Location{next.line + 1, 1} : Location{next.line, next.column + int(text.size())};
    if (text.starts_with(".call")) next.line += std::ranges::count(text, '\n');
  }
  void open() {
    if (++nesting > max_nesting) throw Error(token, fmt::format("brackets nest more than {} deep", max_nesting));
  }
  void close() { nesting -= nesting > 0; }
};

// Tokens refer to the scanner's copy of the text, which lasts for the whole parse.
#define TEXT std::string_view(yytext, yyleng)
#define TOKEN(name, ...) return Parser::make_##name(__VA_ARGS__ __VA_OPT__(,) yyextra->token)
#define SPACE_TOKEN(space) TOKEN(SPACE, std::pair(Space::space, TEXT.substr(1)))
#define YY_USER_ACTION yyextra->advance(TEXT);
// Flex would end the process. All that can go wrong on a buffer in memory is an allocation.
#define YY_FATAL_ERROR(message) throw std::bad_alloc()
}

%x COMMENT SECTION

name      [A-Za-z_$%][A-Za-z0-9_$]*
modifier  \.[A-Za-z0-9_]+(::[A-Za-z0-9_]+)*
hex       [0-9A-Fa-f]
exponent  [eE][-+]?[0-9]+
plain     0|[1-9][0-9]{0,8}
string    \"([^"\\\n]|\\.)*\"

%%

<*>\n                   {}
[ \t\r\f\v]+            {}
<INITIAL,SECTION>"//".* {}

"/*"                    { yyextra->opening = yyextra->token; BEGIN(COMMENT); }
<COMMENT>"*/"           { BEGIN(INITIAL); }
<COMMENT>[^*\n]+|"*"    {}
<COMMENT><<EOF>>        { throw Error(yyextra->opening, "the comment doesn't end"); }

  /* DWARF data and NVIDIA's metadata say nothing about what a kernel does. */
".section"|".metadata_section" { yyextra->opening = yyextra->token; BEGIN(SECTION); }
<SECTION>"{"            { ++yyextra->section_nesting; }
<SECTION>"}"            {
                          if (yyextra->section_nesting == 0) throw Error(yyextra->token, "expected '{'");
                          if (--yyextra->section_nesting == 0) BEGIN(INITIAL);
                        }
<SECTION>[^{}"/\n]+|"/"|{string} {}
<SECTION><<EOF>>        { throw Error(yyextra->opening, "the section doesn't end"); }

".version"              { TOKEN(VERSION); }
".target"               { TOKEN(TARGET); }
".address_size"         { TOKEN(ADDRESS_SIZE); }
".file"                 { TOKEN(FILE); }
".loc"                  { TOKEN(LOC); }
".entry"                { TOKEN(ENTRY); }
".func"                 { TOKEN(FUNC); }
".extern"               { TOKEN(EXTERN); }
".visible"|".weak"|".common" { TOKEN(LINKAGE); }
".align"                { TOKEN(ALIGN); }
".branchtargets"        { TOKEN(BRANCH_TARGETS); }
  /* What an indirect call may reach is found from its arguments. */
(".callprototype"|".calltargets")[^;]*";" { TOKEN(SEMICOLON); }
".attribute"[ \t]*"("[^;\n()]*("("[^;\n()]*")")?[ \t]*")" {}
".alias"                { TOKEN(ALIAS); }
".pragma"               { TOKEN(PRAGMA); }
".reg"                  { SPACE_TOKEN(reg); }
".param"                { SPACE_TOKEN(param); }
".global"               { SPACE_TOKEN(global); }
".const"                { SPACE_TOKEN(constant); }
".shared"               { SPACE_TOKEN(shared); }
".local"                { SPACE_TOKEN(local); }

0[fF]{hex}{8}|0[dD]{hex}{16}                                    { TOKEN(FLOAT, TEXT); }
([0-9]+\.[0-9]*|\.[0-9]+){exponent}?|[0-9]+{exponent}           { TOKEN(FLOAT, TEXT); }
[0-9][0-9A-Za-z]*       { TOKEN(INTEGER, integer_literal(TEXT, yyextra->token)); }
{string}                { TOKEN(STRING, TEXT); }

  /* A table as compilers write it may have millions of numbers, so it is one token. */
"= {"{plain}(", "{plain})+"}" { TOKEN(NUMBERS, TEXT.substr(3, yyleng - 4)); }

","                     { TOKEN(COMMA); }
";"                     { TOKEN(SEMICOLON); }
"="                     { TOKEN(EQUALS); }
"@"                     { TOKEN(AT); }
"<"                     { TOKEN(LESS); }
">"                     { TOKEN(GREATER); }
"+"                     { TOKEN(PLUS); }
"-"                     { TOKEN(MINUS); }
"*"                     { TOKEN(TIMES); }
"/"                     { TOKEN(DIVIDE); }
"%"                     { TOKEN(REMAINDER); }
"!"                     { TOKEN(NOT); }
"~"                     { TOKEN(COMPLEMENT); }
"&"                     { TOKEN(AND); }
"|"                     { TOKEN(OR); }
"^"                     { TOKEN(XOR); }
"<<"                    { TOKEN(SHIFT_LEFT); }
">>"                    { TOKEN(SHIFT_RIGHT); }
"("                     { yyextra->open(); TOKEN(OPEN); }
"["                     { yyextra->open(); TOKEN(OPEN_SQUARE); }
"{"                     { yyextra->open(); TOKEN(OPEN_BRACE); }
")"                     { yyextra->close(); TOKEN(CLOSE); }
"]"                     { yyextra->close(); TOKEN(CLOSE_SQUARE); }
"}"                     { yyextra->close(); TOKEN(CLOSE_BRACE); }

{name}[ \t]*":"         { TOKEN(LABEL, TEXT.substr(0, TEXT.find_first_of(" \t:"))); }
{name}{modifier}*       { TOKEN(WORD, TEXT); }
{modifier}              { TOKEN(ATTRIBUTE, TEXT.substr(1)); }

<INITIAL,SECTION>\"     { throw Error(yyextra->token, "the string doesn't end on its line"); }
[!-~]                   { throw Error(yyextra->token, fmt::format("unexpected character '{}'", TEXT)); }
.                       { throw Error(yyextra->token, fmt::format("unexpected byte {:#04x}", yytext[0] & 0xff)); }
<INITIAL><<EOF>>        { return Parser::make_YYEOF(yyextra->next); }

%%

Module warpsim::ptx::parse(std::string_view text) {
  if (text.size() > max_text_bytes) throw Error({1, 1}, fmt::format("the PTX is longer than {} bytes", max_text_bytes));
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  // Flex would take quadratic time over NUL bytes within a comment, so they are refused here.
  const std::size_t length = std::min(text.find('\0'), text.size());
  std::string buffer(text.substr(0, length));
  if (length < text.size()) {
    const int line = 1 + std::ranges::count(buffer, '\n');
    throw Error({line, int(length - buffer.rfind('\n'))}, "unexpected NUL byte");
  }
  // It scans in place, and wants two of them at the end.
  buffer.append(2, '\0');

  ScanState state;
  yyscan_t scanner = nullptr;
  if (yylex_init_extra(&state, &scanner) != 0) throw std::bad_alloc();
  const std::unique_ptr<void, int (*)(yyscan_t)> owner(scanner, yylex_destroy);
  yy_scan_buffer(buffer.data(), buffer.size(), scanner);

  Builder builder;
  Parser(scanner, builder).parse();
  return builder.finish();
}
