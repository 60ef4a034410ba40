// C11 with the common GNU extensions, OpenCL C, C-style C++ and the `$` primitives.
//
// The tokens come from the preprocessor, so there are no lexer rules. Apart from the dangling `else` and `new`, one
// token of lookahead settles every choice, which is what makes parsing fast. Three things make that possible:
//  - Tokens say what C leaves to context: whether a name is a type, and whether a parenthesis opens one.
//  - Declarations, definitions, parameters and type names share their rules. Lowering rejects what does not belong.
//  - Binary operators are a flat list, which is given its precedence afterwards.
grammar C;

tokens {
  Identifier,
  Number,
  Character,
  String,
  TypeName,        // a typedef name, or a predefined type
  TypeParen,       // `(` before a type
  TypeOperator,    // `sizeof` or `_Alignof` before a TypeParen
  ConvertingType,  // the `float` of `float(x)`
  MemberBrace,     // the `{` of a struct, union or enum
  Attribute,       // the name of one attribute that matters; its parentheses follow
  OldStyle,        // stands before the parameter declarations of a K&R definition
  Asm,             // a whole `asm (...)`
  BlockLiteral     // a whole `^{...}`
}

// Declarations

declaration
  : specifierList=specifiers declarators+=initDeclarator
    ( (',' declarators+=initDeclarator)* ';'
    | (OldStyle oldParameters+=declaration+)? body=block
    )
  | '_Static_assert' assertion=arguments ';'
  ;

initDeclarator
  : target=declarator (':' width=assignment | '=' (value=assignment | list=braces))?
  ;

specifiers
  : ( words+=
      ( 'typedef' | 'extern' | 'static' | 'auto' | 'inline' | '__kernel' | '$input'
      | 'void' | 'char' | 'short' | 'int' | 'long' | 'float' | 'double' | 'signed' | 'unsigned' | '_Bool' | 'pipe'
      | '__read_only' | '__write_only' | '__read_write' | TypeName
      )
    | qualifiers+=qualifier
    | attributes+=attribute
    | records+=record
    | enumerations+=enumeration
    | typeofs+=typeOf
    )+
  ;

qualifier
  : 'const' | 'volatile' | '_Atomic' | '__global' | '__local' | '__constant' | '__private' | '__generic'
  ;

attribute
  : Attribute values=arguments
  ;

record
  : ('struct' | 'union') attributes+=attribute* (tag=Identifier body=members? | body=members)
  ;

members
  : MemberBrace (declarations+=declaration | ';')* '}'
  ;

enumeration
  : 'enum' attributes+=attribute* (tag=Identifier body=enumerators? | body=enumerators)
  ;

enumerators
  : MemberBrace list+=enumerator (',' list+=enumerator)* '}'
  ;

enumerator
  : Identifier ('=' value=assignment)?
  ;

typeOf
  : 'typeof' values=arguments
  ;

// It may be empty, or lack a name.
declarator
  : pointers+=pointer*
    ( (name=Identifier | '(' nested=declarator ')') (suffixes+=suffix | calls+=callSuffix | attributes+=attribute)*
    | suffixes+=suffix*
    )
  ;

pointer
  : ('*' | '&') (qualifiers+=qualifier | attribute)*
  ;

suffix
  : '[' (qualifier | 'static')* size=assignment? ']'
  | TypeParen parameters+=parameter (',' (parameters+=parameter | ellipsis='...'))* ')'
  ;

// An empty or K&R parameter list, or the arguments of a C++ constructor.
callSuffix
  : '(' (values+=assignment (',' values+=assignment)* | '...')? ')'
  ;

parameter
  : specifierList=specifiers target=declarator ('=' value=assignment)?
  ;

typeName
  : specifierList=specifiers target=declarator
  ;

braces
  : '{' (items+=item (',' items+=item)*)? '}'
  ;

item
  : (designators+=designator+ '=')? (value=assignment | list=braces)
  ;

designator
  : '.' name=Identifier
  | '[' first=assignment ('...' last=assignment)? ']'
  ;

// Statements

block
  : '{' statements+=statement* '}'
  ;

statement
  : labels+=caseLabel*
    ( compound=block
    | declared=declaration
    | value=expression (';' | ':' body=statement)
    | keyword=';'
    | keyword='if' '(' value=expression ')' body=statement ('else' otherwise=statement)?
    | keyword=('while' | 'switch' | '$when') '(' value=expression ')' body=statement
    | keyword='do' body=statement 'while' '(' value=expression ')' ';'
    | keyword='for' (TypeParen declared=declaration | '(' first=expression? ';')
      value=expression? ';' step=expression? ')' body=statement
    | keyword=('return' | 'goto' | 'break' | 'continue') value=expression? ';'
    | keyword='$atomic' body=statement
    | keyword='$parfor' TypeParen counter=parameter ':' first=expression '..' value=expression ')' body=statement
    )
  ;

caseLabel
  : ('case' first=assignment ('...' last=assignment)? | 'default') ':'
  ;

// Expressions

expression
  : first=assignment (',' rest+=assignment)*
  ;

assignment
  : first=unary
    ( operators+=
      ( '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '<' | '>' | '<=' | '>=' | '==' | '!=' | '&' | '^' | '|' | '&&' | '||' )
      rest+=unary
    )*
    ( op='?' then=expression? ':' last=assignment
    | op=('=' | '*=' | '/=' | '%=' | '+=' | '-=' | '<<=' | '>>=' | '&=' | '^=' | '|=') last=assignment
    )?
  ;

unary
  : ( Identifier | Number | Character | String+ | converting=ConvertingType | Asm | BlockLiteral
    | '(' (inner=expression | compound=block) ')'
    | '_Generic' '(' selector=assignment (',' associations+=association)+ ')'
    | 'static_cast' '<' type=typeName '>' '(' inner=expression ')'
    )
    postfixes+=postfix*
  | TypeParen type=typeName ')' (list=braces postfixes+=postfix* | operand=unary)
  | TypeOperator TypeParen type=typeName ')'
  | ('++' | '--' | '&' | '*' | '+' | '-' | '~' | '!' | 'sizeof' | '_Alignof' | '$spawn') operand=unary
  | 'new' created=creation
  | 'delete' ('[' ']')? operand=unary
  ;

postfix
  : '[' index=expression ']'
  | values=arguments
  | ('.' | '->') name=Identifier
  | '++'
  | '--'
  ;

// Some built-ins take types: `vec_step(float4)`, `va_arg(list, int)`.
arguments
  : ('(' | TypeParen) (list+=argument (',' list+=argument)*)? ')'
  ;

argument
  : value=assignment
  | type=typeName
  ;

association
  : (type=typeName | 'default') ':' value=assignment
  ;

creation
  : specifierList=specifiers pointers+=pointer* suffixes+=suffix* values=callSuffix?
  ;
