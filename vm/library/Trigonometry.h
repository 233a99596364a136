// Sine, cosine and tangent within an ulp for every angle, as java.lang.Math requires. The C library's are not: glibc
// takes the multiples of pi/2 out of a huge angle to about 2^-96, which is too coarse where little is left of it.
#pragma once

namespace thresher {

double sine(double angle);
double cosine(double angle);
double tangent(double angle);

}  // namespace thresher
