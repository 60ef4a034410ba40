// The scalar and vector types of the OpenCL host API.
#ifndef __CL_PLATFORM_H
#define __CL_PLATFORM_H
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define CL_API_ENTRY
#define CL_API_CALL
#define CL_CALLBACK

typedef signed char cl_char;
typedef unsigned char cl_uchar;
typedef short cl_short;
typedef unsigned short cl_ushort, cl_half;
typedef int cl_int, cl_GLint;
typedef unsigned cl_uint, cl_GLuint, cl_GLenum;
typedef long cl_long;
typedef unsigned long cl_ulong;
typedef float cl_float;
typedef double cl_double;

typedef union { cl_char s[2] __attribute__((aligned(2))); struct { cl_char x, y; }; struct { cl_char s0, s1; }; struct { cl_char lo, hi; }; } cl_char2;
typedef union { cl_char s[4] __attribute__((aligned(4))); struct { cl_char x, y, z, w; }; struct { cl_char s0, s1, s2, s3; }; struct { cl_char2 lo, hi; }; } cl_char4, cl_char3;
typedef union { cl_char s[8] __attribute__((aligned(8))); struct { cl_char x, y, z, w; }; struct { cl_char s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_char4 lo, hi; }; } cl_char8;
typedef union { cl_char s[16] __attribute__((aligned(16))); struct { cl_char x, y, z, w; }; struct { cl_char s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_char8 lo, hi; }; } cl_char16;
typedef union { cl_uchar s[2] __attribute__((aligned(2))); struct { cl_uchar x, y; }; struct { cl_uchar s0, s1; }; struct { cl_uchar lo, hi; }; } cl_uchar2;
typedef union { cl_uchar s[4] __attribute__((aligned(4))); struct { cl_uchar x, y, z, w; }; struct { cl_uchar s0, s1, s2, s3; }; struct { cl_uchar2 lo, hi; }; } cl_uchar4, cl_uchar3;
typedef union { cl_uchar s[8] __attribute__((aligned(8))); struct { cl_uchar x, y, z, w; }; struct { cl_uchar s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_uchar4 lo, hi; }; } cl_uchar8;
typedef union { cl_uchar s[16] __attribute__((aligned(16))); struct { cl_uchar x, y, z, w; }; struct { cl_uchar s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_uchar8 lo, hi; }; } cl_uchar16;
typedef union { cl_short s[2] __attribute__((aligned(4))); struct { cl_short x, y; }; struct { cl_short s0, s1; }; struct { cl_short lo, hi; }; } cl_short2;
typedef union { cl_short s[4] __attribute__((aligned(8))); struct { cl_short x, y, z, w; }; struct { cl_short s0, s1, s2, s3; }; struct { cl_short2 lo, hi; }; } cl_short4, cl_short3;
typedef union { cl_short s[8] __attribute__((aligned(16))); struct { cl_short x, y, z, w; }; struct { cl_short s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_short4 lo, hi; }; } cl_short8;
typedef union { cl_short s[16] __attribute__((aligned(32))); struct { cl_short x, y, z, w; }; struct { cl_short s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_short8 lo, hi; }; } cl_short16;
typedef union { cl_ushort s[2] __attribute__((aligned(4))); struct { cl_ushort x, y; }; struct { cl_ushort s0, s1; }; struct { cl_ushort lo, hi; }; } cl_ushort2;
typedef union { cl_ushort s[4] __attribute__((aligned(8))); struct { cl_ushort x, y, z, w; }; struct { cl_ushort s0, s1, s2, s3; }; struct { cl_ushort2 lo, hi; }; } cl_ushort4, cl_ushort3;
typedef union { cl_ushort s[8] __attribute__((aligned(16))); struct { cl_ushort x, y, z, w; }; struct { cl_ushort s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_ushort4 lo, hi; }; } cl_ushort8;
typedef union { cl_ushort s[16] __attribute__((aligned(32))); struct { cl_ushort x, y, z, w; }; struct { cl_ushort s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_ushort8 lo, hi; }; } cl_ushort16;
typedef union { cl_int s[2] __attribute__((aligned(8))); struct { cl_int x, y; }; struct { cl_int s0, s1; }; struct { cl_int lo, hi; }; } cl_int2;
typedef union { cl_int s[4] __attribute__((aligned(16))); struct { cl_int x, y, z, w; }; struct { cl_int s0, s1, s2, s3; }; struct { cl_int2 lo, hi; }; } cl_int4, cl_int3;
typedef union { cl_int s[8] __attribute__((aligned(32))); struct { cl_int x, y, z, w; }; struct { cl_int s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_int4 lo, hi; }; } cl_int8;
typedef union { cl_int s[16] __attribute__((aligned(64))); struct { cl_int x, y, z, w; }; struct { cl_int s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_int8 lo, hi; }; } cl_int16;
typedef union { cl_uint s[2] __attribute__((aligned(8))); struct { cl_uint x, y; }; struct { cl_uint s0, s1; }; struct { cl_uint lo, hi; }; } cl_uint2;
typedef union { cl_uint s[4] __attribute__((aligned(16))); struct { cl_uint x, y, z, w; }; struct { cl_uint s0, s1, s2, s3; }; struct { cl_uint2 lo, hi; }; } cl_uint4, cl_uint3;
typedef union { cl_uint s[8] __attribute__((aligned(32))); struct { cl_uint x, y, z, w; }; struct { cl_uint s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_uint4 lo, hi; }; } cl_uint8;
typedef union { cl_uint s[16] __attribute__((aligned(64))); struct { cl_uint x, y, z, w; }; struct { cl_uint s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_uint8 lo, hi; }; } cl_uint16;
typedef union { cl_long s[2] __attribute__((aligned(16))); struct { cl_long x, y; }; struct { cl_long s0, s1; }; struct { cl_long lo, hi; }; } cl_long2;
typedef union { cl_long s[4] __attribute__((aligned(32))); struct { cl_long x, y, z, w; }; struct { cl_long s0, s1, s2, s3; }; struct { cl_long2 lo, hi; }; } cl_long4, cl_long3;
typedef union { cl_long s[8] __attribute__((aligned(64))); struct { cl_long x, y, z, w; }; struct { cl_long s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_long4 lo, hi; }; } cl_long8;
typedef union { cl_long s[16] __attribute__((aligned(128))); struct { cl_long x, y, z, w; }; struct { cl_long s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_long8 lo, hi; }; } cl_long16;
typedef union { cl_ulong s[2] __attribute__((aligned(16))); struct { cl_ulong x, y; }; struct { cl_ulong s0, s1; }; struct { cl_ulong lo, hi; }; } cl_ulong2;
typedef union { cl_ulong s[4] __attribute__((aligned(32))); struct { cl_ulong x, y, z, w; }; struct { cl_ulong s0, s1, s2, s3; }; struct { cl_ulong2 lo, hi; }; } cl_ulong4, cl_ulong3;
typedef union { cl_ulong s[8] __attribute__((aligned(64))); struct { cl_ulong x, y, z, w; }; struct { cl_ulong s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_ulong4 lo, hi; }; } cl_ulong8;
typedef union { cl_ulong s[16] __attribute__((aligned(128))); struct { cl_ulong x, y, z, w; }; struct { cl_ulong s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_ulong8 lo, hi; }; } cl_ulong16;
typedef union { cl_half s[2] __attribute__((aligned(4))); struct { cl_half x, y; }; struct { cl_half s0, s1; }; struct { cl_half lo, hi; }; } cl_half2;
typedef union { cl_half s[4] __attribute__((aligned(8))); struct { cl_half x, y, z, w; }; struct { cl_half s0, s1, s2, s3; }; struct { cl_half2 lo, hi; }; } cl_half4, cl_half3;
typedef union { cl_half s[8] __attribute__((aligned(16))); struct { cl_half x, y, z, w; }; struct { cl_half s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_half4 lo, hi; }; } cl_half8;
typedef union { cl_half s[16] __attribute__((aligned(32))); struct { cl_half x, y, z, w; }; struct { cl_half s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_half8 lo, hi; }; } cl_half16;
typedef union { cl_float s[2] __attribute__((aligned(8))); struct { cl_float x, y; }; struct { cl_float s0, s1; }; struct { cl_float lo, hi; }; } cl_float2;
typedef union { cl_float s[4] __attribute__((aligned(16))); struct { cl_float x, y, z, w; }; struct { cl_float s0, s1, s2, s3; }; struct { cl_float2 lo, hi; }; } cl_float4, cl_float3;
typedef union { cl_float s[8] __attribute__((aligned(32))); struct { cl_float x, y, z, w; }; struct { cl_float s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_float4 lo, hi; }; } cl_float8;
typedef union { cl_float s[16] __attribute__((aligned(64))); struct { cl_float x, y, z, w; }; struct { cl_float s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_float8 lo, hi; }; } cl_float16;
typedef union { cl_double s[2] __attribute__((aligned(16))); struct { cl_double x, y; }; struct { cl_double s0, s1; }; struct { cl_double lo, hi; }; } cl_double2;
typedef union { cl_double s[4] __attribute__((aligned(32))); struct { cl_double x, y, z, w; }; struct { cl_double s0, s1, s2, s3; }; struct { cl_double2 lo, hi; }; } cl_double4, cl_double3;
typedef union { cl_double s[8] __attribute__((aligned(64))); struct { cl_double x, y, z, w; }; struct { cl_double s0, s1, s2, s3, s4, s5, s6, s7; }; struct { cl_double4 lo, hi; }; } cl_double8;
typedef union { cl_double s[16] __attribute__((aligned(128))); struct { cl_double x, y, z, w; }; struct { cl_double s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF; }; struct { cl_double8 lo, hi; }; } cl_double16;

#define CL_CHAR_BIT 8
#define CL_CHAR_MAX CL_SCHAR_MAX
#define CL_CHAR_MIN CL_SCHAR_MIN
#define CL_UCHAR_MAX 255
#define CL_SCHAR_MAX 127
#define CL_SCHAR_MIN (-127-1)
#define CL_SHRT_MAX 32767
#define CL_SHRT_MIN (-32767-1)
#define CL_USHRT_MAX 65535
#define CL_INT_MAX 2147483647
#define CL_INT_MIN (-2147483647-1)
#define CL_UINT_MAX 0xffffffffU
#define CL_LONG_MAX ((cl_long) 0x7FFFFFFFFFFFFFFFLL)
#define CL_LONG_MIN ((cl_long) -0x7FFFFFFFFFFFFFFFLL - 1LL)
#define CL_ULONG_MAX ((cl_ulong) 0xFFFFFFFFFFFFFFFFULL)
#define CL_FLT_DIG 6
#define CL_FLT_MANT_DIG 24
#define CL_FLT_MAX_10_EXP +38
#define CL_FLT_MAX_EXP +128
#define CL_FLT_MIN_10_EXP -37
#define CL_FLT_MIN_EXP -125
#define CL_FLT_RADIX 2
#define CL_FLT_MAX 340282346638528859811704183484516925440.0f
#define CL_FLT_MIN 1.175494350822287507969e-38f
#define CL_FLT_EPSILON 1.1920928955078125e-7f
#define CL_DBL_DIG 15
#define CL_DBL_MANT_DIG 53
#define CL_DBL_MAX_10_EXP +308
#define CL_DBL_MAX_EXP +1024
#define CL_DBL_MIN_10_EXP -307
#define CL_DBL_MIN_EXP -1021
#define CL_DBL_RADIX 2
#define CL_DBL_MAX 1.7976931348623158e+308
#define CL_DBL_MIN 2.225073858507201383090e-308
#define CL_DBL_EPSILON 2.220446049250313080847e-16
#define CL_M_E 2.7182818284590452354
#define CL_M_LOG2E 1.4426950408889634074
#define CL_M_LOG10E 0.43429448190325182765
#define CL_M_LN2 0.69314718055994530942
#define CL_M_LN10 2.30258509299404568402
#define CL_M_PI 3.14159265358979323846
#define CL_M_PI_2 1.57079632679489661923
#define CL_M_PI_4 0.78539816339744830962
#define CL_M_1_PI 0.31830988618379067154
#define CL_M_2_PI 0.63661977236758134308
#define CL_M_2_SQRTPI 1.12837916709551257390
#define CL_M_SQRT2 1.41421356237309504880
#define CL_M_SQRT1_2 0.70710678118654752440
#define CL_M_E_F 2.718281828f
#define CL_M_LOG2E_F 1.442695041f
#define CL_M_LOG10E_F 0.434294482f
#define CL_M_LN2_F 0.693147181f
#define CL_M_LN10_F 2.302585093f
#define CL_M_PI_F 3.141592654f
#define CL_M_PI_2_F 1.570796327f
#define CL_M_PI_4_F 0.785398163f
#define CL_M_1_PI_F 0.318309886f
#define CL_M_2_PI_F 0.636619772f
#define CL_M_2_SQRTPI_F 1.128379167f
#define CL_M_SQRT2_F 1.414213562f
#define CL_M_SQRT1_2_F 0.707106781f
#define CL_NAN (CL_INFINITY - CL_INFINITY)
#define CL_HUGE_VALF ((cl_float) 1e50)
#define CL_HUGE_VAL ((cl_double) 1e500)
#define CL_MAXFLOAT CL_FLT_MAX
#define CL_INFINITY CL_HUGE_VALF
#endif
