// The grammar of PTX. Its actions only hand over to Builder. Opcodes and modifiers are plain words here, so a
// new instruction needs no change to this file.
%require "3.8"
%language "c++"
%define api.namespace {warpsim::ptx}
%define api.parser.class {Parser}
%define api.token.constructor
%define api.token.prefix {TOKEN_}
%define api.value.type variant
%define api.value.automove
%define api.location.type {Location}
%define parse.error detailed
%locations
%param {void* scanner}
%parse-param {Builder& builder}

%code requires {
#include "ptx/builder.hpp"
}

%code provides {
#define YY_DECL warpsim::ptx::Parser::symbol_type warpsim_ptx_lex(void* yyscanner)
YY_DECL;
}

%code {
#include "ptx/expression.hpp"

#define yylex warpsim_ptx_lex
// A construct is where its first token is.
#define YYLLOC_DEFAULT(current, parts, count) (current) = YYRHSLOC(parts, (count) > 0 ? 1 : 0)

using Kind = warpsim::ptx::Operand::Kind;

void warpsim::ptx::Parser::error(const Location& where, const std::string& message) { throw Error(where, message); }
}

%token <std::string_view> WORD "name" LABEL "label" ATTRIBUTE "directive or type"
%token <std::string_view> STRING "string" FLOAT "floating-point number" NUMBERS "list of numbers"
%token <std::uint64_t> INTEGER "integer"
%token <std::pair<Space, std::string_view>> SPACE "state space"
%token VERSION ".version" TARGET ".target" ADDRESS_SIZE ".address_size" FILE ".file" LOC ".loc"
%token ENTRY ".entry" FUNC ".func" EXTERN ".extern" LINKAGE ".visible" ALIGN ".align" PRAGMA ".pragma"
%token BRANCH_TARGETS ".branchtargets" ALIAS ".alias"
%token COMMA "','" SEMICOLON "';'" EQUALS "'='" AT "'@'" LESS "'<'" GREATER "'>'"
%token OPEN "'('" CLOSE "')'" OPEN_SQUARE "'['" CLOSE_SQUARE "']'" OPEN_BRACE "'{'" CLOSE_BRACE "'}'"
%token PLUS "'+'" MINUS "'-'" TIMES "'*'" DIVIDE "'/'" REMAINDER "'%'" NOT "'!'" COMPLEMENT "'~'"
%token AND "'&'" OR "'|'" XOR "'^'" SHIFT_LEFT "'<<'" SHIFT_RIGHT "'>>'"

%left OR
%left XOR
%left AND
%left SHIFT_LEFT SHIFT_RIGHT
%left PLUS MINUS
%left TIMES DIVIDE REMAINDER
%precedence NOT

%type <bool> linkage
%type <std::string> file_name
%type <Declarator> declarator array
%type <Operand> expression
%type <std::optional<Operand>> guard
%type <std::vector<Operand>> expressions optional_expressions
%type <std::vector<std::uint64_t>> integers

%%

program: version target items;

version: VERSION FLOAT { builder.module().version = $2; };

target
  : TARGET WORD { builder.module().target = $2; }
  | target COMMA WORD
  ;

items: %empty | items item;

item
  : ADDRESS_SIZE INTEGER { if ($2 != 64) throw Error(@2, "only 64-bit addresses are supported"); }
  | file
  | pragma
  | declaration
  | function
  | ALIAS WORD COMMA WORD SEMICOLON { builder.add_alias($2, $4, @4); }
  | unknown_directive
  ;

unknown_directive: ATTRIBUTE { throw Error(@1, "unknown or unsupported directive ." + std::string($1)); };

file
  : FILE INTEGER file_name { builder.module().files[$2] = $3; }
  | file COMMA INTEGER  // Its time and size.
  ;

file_name
  : STRING { $$ = string_literal($1); }
  | STRING STRING {
      const std::string folder = string_literal($1), name = string_literal($2);
      $$ = folder.empty() || name.starts_with('/') ? name : folder + "/" + name;
    }
  ;

pragma: PRAGMA pragma_strings SEMICOLON;
pragma_strings: pragma_string | pragma_strings COMMA pragma_string;
pragma_string: STRING { builder.add_pragma(string_literal($1)); };

// Variables and registers

declaration: attributes definitions SEMICOLON;

linkage: %empty { $$ = false; } | LINKAGE { $$ = false; } | EXTERN { $$ = true; };

attributes
  : linkage SPACE { builder.begin_declaration($2.first, $1); }
  | attributes ATTRIBUTE { builder.attributes().add($2, @2); }
  | attributes SPACE { builder.attributes().add($2.first, @2); }
  | attributes ALIGN INTEGER { builder.attributes().align($3, @3); }
  ;

definitions: definition | definitions COMMA definition;

definition
  : declared
  | declared EQUALS expression { builder.initialize($3); }
  | declared NUMBERS { builder.initialize(plain_numbers($2)); }
  | declared EQUALS OPEN_BRACE fields CLOSE_BRACE
  ;

declared: declarator { builder.declare($1); };

declarator
  : array
  | WORD LESS INTEGER GREATER { $$ = {.name = $1, .location = @1, .range = $3}; }
  ;

array
  : WORD { $$ = {.name = $1, .location = @1}; }
  | array OPEN_SQUARE CLOSE_SQUARE { $$ = $1; $$.dimensions.push_back(0); }
  | array OPEN_SQUARE INTEGER CLOSE_SQUARE { $$ = $1; $$.dimensions.push_back($3); }
  ;

fields: field | fields COMMA field;

field
  : WORD EQUALS WORD { builder.initialize_field($1, std::string($3)); }
  | WORD EQUALS INTEGER { builder.initialize_field($1, std::to_string($3)); }
  ;

// Functions

function
  : function_head SEMICOLON { builder.end_function(false); }
  | function_head block { builder.end_function(true); }
  ;

function_head
  : linkage ENTRY { builder.begin_function(true); } function_name parameters
  | linkage FUNC { builder.begin_function(false); } parameters function_name parameters
  | function_head ATTRIBUTE { builder.add_tuning($2, {}, @2); }
  | function_head ATTRIBUTE integers { builder.add_tuning($2, $3, @2); }
  | function_head pragma
  ;

function_name: WORD { builder.name_function($1, @1); };

parameters: %empty | OPEN CLOSE | OPEN parameter_list CLOSE;
parameter_list: parameter | parameter_list COMMA parameter;
parameter: attributes declarator { builder.add_parameter($2); };

integers
  : INTEGER { $$.push_back($1); }
  | integers COMMA INTEGER { $$ = $1; $$.push_back($3); }
  ;

block: OPEN_BRACE { builder.open_block(); } statements CLOSE_BRACE { builder.close_block(); };

statements: %empty | statements statement;

statement
  : LABEL { builder.add_label($1, @1); }
  | instruction SEMICOLON { builder.end_instruction(); }
  | declaration
  | block
  | source_line { builder.sources().end(); }
  | file
  | pragma
  | unknown_directive
  | SEMICOLON
  ;

// The rest says what the line was inlined into: `, function_name label + 4, inlined_at 1 2 3`.
source_line
  : LOC INTEGER INTEGER INTEGER { builder.sources().begin($2, $3, $4); }
  | source_line COMMA WORD WORD
  | source_line COMMA WORD WORD PLUS INTEGER
  | source_line COMMA WORD INTEGER INTEGER INTEGER { builder.sources().inline_at($4, $5, $6); }
  ;

// Instructions

instruction: opcode | opcode operands;

guard
  : AT WORD { $$ = builder.guard($2, false, @2); }
  | AT NOT WORD { $$ = builder.guard($3, true, @3); }
  ;

opcode
  : WORD { builder.begin_instruction(std::nullopt, $1, @1); }
  | BRANCH_TARGETS { builder.begin_instruction(std::nullopt, "branchtargets", @1); }
  | guard WORD { builder.begin_instruction($1, $2, @2); }
  | opcode ATTRIBUTE { builder.add_modifier($2); }
  | opcode SPACE { builder.add_modifier($2.second); }
  ;

operands: operand | operands COMMA operand;

operand
  : expression { builder.add_operand($1, @1); }
  | LABEL operand  // With debug information, LLVM puts labels between the lines of a call.
  ;

expressions
  : expression { $$.push_back($1); }
  | expressions COMMA expression { $$ = $1; $$.push_back($3); }
  ;

optional_expressions: %empty {} | expressions;

expression
  : WORD { $$ = builder.name($1, @1); }
  | INTEGER { $$ = integer($1); }
  | FLOAT { $$ = float_literal($1, @1); }
  | OPEN_SQUARE expressions CLOSE_SQUARE { $$ = address($2, @1); }
  | OPEN_BRACE optional_expressions CLOSE_BRACE { $$ = compound(Kind::vector, $2); }
  | OPEN optional_expressions CLOSE { $$ = compound(Kind::list, $2); }
  | WORD OPEN_SQUARE expression CLOSE_SQUARE { $$ = builder.element($1, $3, @1); }
  | WORD OPEN expression CLOSE { $$ = generic_address($1, $3, @1); }
  | INTEGER OPEN expression CLOSE { $$ = address_byte($1, $3, @1); }
  | PLUS expression %prec NOT { $$ = $2; }
  | MINUS expression %prec NOT { $$ = fold('-', $2, @1); }
  | COMPLEMENT expression %prec NOT { $$ = fold('~', $2, @1); }
  | NOT expression { $$ = fold('!', $2, @1); }
  | expression PLUS expression { $$ = fold($1, '+', $3, @2); }
  | expression MINUS expression { $$ = fold($1, '-', $3, @2); }
  | expression TIMES expression { $$ = fold($1, '*', $3, @2); }
  | expression DIVIDE expression { $$ = fold($1, '/', $3, @2); }
  | expression REMAINDER expression { $$ = fold($1, '%', $3, @2); }
  | expression AND expression { $$ = fold($1, '&', $3, @2); }
  | expression OR expression { $$ = fold($1, '|', $3, @2); }
  | expression XOR expression { $$ = fold($1, '^', $3, @2); }
  | expression SHIFT_LEFT expression { $$ = fold($1, '<', $3, @2); }
  | expression SHIFT_RIGHT expression { $$ = fold($1, '>', $3, @2); }
  ;
