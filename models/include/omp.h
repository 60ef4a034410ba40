#ifndef _CLVERIFY_OMP_H
#define _CLVERIFY_OMP_H
double omp_get_wtime(void);
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_num_procs(void);
void omp_set_num_threads(int);
#endif
