#ifndef _CLVERIFY_MATH_H
#define _CLVERIFY_MATH_H
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define INFINITY (1.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL (1.0 / 0.0)
#define NAN (0.0F / 0.0F)
#define MAXFLOAT 3.40282346638528859812e+38F
double acos(double), asin(double), atan(double), cos(double), sin(double), tan(double), acosh(double);
double asinh(double), atanh(double), cosh(double), sinh(double), tanh(double), exp(double), exp2(double);
double expm1(double), log(double), log2(double), log10(double), log1p(double), sqrt(double), cbrt(double);
double fabs(double), ceil(double), floor(double), trunc(double), round(double), rint(double), nearbyint(double);
double erf(double), erfc(double), tgamma(double), lgamma(double), atan2(double, double), pow(double, double);
double hypot(double, double), fmod(double, double), remainder(double, double), fmin(double, double);
double fmax(double, double), fdim(double, double), copysign(double, double), nextafter(double, double);
double fma(double, double, double), ldexp(double, int), frexp(double, int *), modf(double, double *);
float acosf(float), asinf(float), atanf(float), cosf(float), sinf(float), tanf(float), acoshf(float);
float asinhf(float), atanhf(float), coshf(float), sinhf(float), tanhf(float), expf(float), exp2f(float);
float expm1f(float), logf(float), log2f(float), log10f(float), log1pf(float), sqrtf(float), cbrtf(float);
float fabsf(float), ceilf(float), floorf(float), truncf(float), roundf(float), rintf(float), nearbyintf(float);
float erff(float), erfcf(float), tgammaf(float), lgammaf(float), atan2f(float, float), powf(float, float);
float hypotf(float, float), fmodf(float, float), remainderf(float, float), fminf(float, float);
float fmaxf(float, float), fdimf(float, float), copysignf(float, float), nextafterf(float, float);
float fmaf(float, float, float), ldexpf(float, int), frexpf(float, int *), modff(float, float *);
long lround(double), lroundf(float), lrint(double), lrintf(float), llround(double);
#ifdef __cplusplus
#define _FOR_FLOATS(name) static float name(float x) { return name##f(x); }
_FOR_FLOATS(acos) _FOR_FLOATS(asin) _FOR_FLOATS(atan) _FOR_FLOATS(cos) _FOR_FLOATS(sin) _FOR_FLOATS(tan)
_FOR_FLOATS(cosh) _FOR_FLOATS(sinh) _FOR_FLOATS(tanh) _FOR_FLOATS(exp) _FOR_FLOATS(exp2) _FOR_FLOATS(log)
_FOR_FLOATS(log2) _FOR_FLOATS(log10) _FOR_FLOATS(sqrt) _FOR_FLOATS(cbrt) _FOR_FLOATS(fabs) _FOR_FLOATS(ceil)
_FOR_FLOATS(floor) _FOR_FLOATS(trunc) _FOR_FLOATS(round)
#undef _FOR_FLOATS
static float pow(float x, float y) { return powf(x, y); }
static float atan2(float x, float y) { return atan2f(x, y); }
static float fmod(float x, float y) { return fmodf(x, y); }
#endif
int isnan(double), isinf(double), isfinite(double), signbit(double);
#endif
