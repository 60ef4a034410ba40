#ifndef _CLVERIFY_STDIO_H
#define _CLVERIFY_STDIO_H
#include <stddef.h>
typedef struct _IO_FILE FILE;
typedef long ssize_t, off_t;
#define stdin ((FILE *)1)
#define stdout ((FILE *)2)
#define stderr ((FILE *)3)
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
FILE *fopen(const char *, const char *);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *), fgetc(FILE *), getc(FILE *);
int getchar(void), putchar(int), ungetc(int, FILE *), fputc(int, FILE *), putc(int, FILE *);
int puts(const char *), fputs(const char *, FILE *), remove(const char *);
int fseek(FILE *, long, int), setvbuf(FILE *, char *, int, size_t);
long ftell(FILE *), getline(char **, size_t *, FILE *);
void rewind(FILE *), clearerr(FILE *), setbuf(FILE *, char *), perror(const char *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
char *fgets(char *, int, FILE *);
int printf(const char *, ...), fprintf(FILE *, const char *, ...), sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...), asprintf(char **, const char *, ...);
int vprintf(const char *, unsigned long), vfprintf(FILE *, const char *, unsigned long);
int vsprintf(char *, const char *, unsigned long), vsnprintf(char *, size_t, const char *, unsigned long);
int scanf(const char *, ...), fscanf(FILE *, const char *, ...), sscanf(const char *, const char *, ...);
#endif
