// © in Latin-1, so that a witness stores this file as hex.
#define KEY 42
