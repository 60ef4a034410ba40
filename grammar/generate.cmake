# Runs TOOL on C.g4, and leaves CParser.h and CParser.cpp in OUTPUT.
execute_process(
  COMMAND ${TOOL} -Dlanguage=Cpp -no-listener -package clverify::grammar -o ${OUTPUT} C.g4
  COMMAND_ERROR_IS_FATAL ANY)

# ANTLR 4.7 writes u8"..." literals, which are not strings in C++20.
file(READ ${OUTPUT}/CParser.cpp text)
string(REPLACE "u8\"" "\"" text "${text}")
file(WRITE ${OUTPUT}/CParser.cpp "${text}")

file(READ ${OUTPUT}/CParser.h text)
string(REPLACE "antlr4-runtime.h" "grammar/antlr.h" text "${text}")
file(WRITE ${OUTPUT}/CParser.h "${text}")
