/* The polynomials of the sine integral, from mpmath's chebyfit. */
#ifndef HALO_INTEGRAL_POLYNOMIALS
#define HALO_INTEGRAL_POLYNOMIALS

#if HALO_F64

/* Si(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv integral_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-7.47898719368222e-11);
    even = R(1.710295448701687e-9);
    odd = odd * u + R(-3.3212926847032154e-8);
    even = even * u + R(5.4737745520855755e-7);
    odd = odd * u + R(-7.4889226167102169e-6);
    even = even * u + R(8.3377316160377747e-5);
    odd = odd * u + R(-0.0007369451544146756);
    even = even * u + R(0.0050097967877390825);
    odd = odd * u + R(-0.025116926289425935);
    even = even * u + R(0.087634549737835097);
    odd = odd * u + R(-0.19573194561968937);
    even = even * u + R(0.24924072494899254);
    odd = odd * u + R(-0.1800199843694527);
    even = even * u + R(0.25641767847820578);
    return odd * t + even;
}

/* x f(x) of Si(x) in t = 16/x - 1, x >= 8 */
INLINE realv integral_cosine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(6.0833227126960259e-10);
    even = R(-2.0049453857672671e-9);
    odd = odd * u + R(9.9026018380935806e-10);
    even = even * u + R(6.0060270845106043e-9);
    odd = odd * u + R(-1.9136929031954448e-8);
    even = even * u + R(3.5155617887663725e-8);
    odd = odd * u + R(-2.4341552399937508e-8);
    even = even * u + R(-1.2737941965379002e-7);
    odd = odd * u + R(6.3982226561161795e-7);
    even = even * u + R(-1.4617306755703221e-6);
    odd = odd * u + R(2.2971004773547513e-7);
    even = even * u + R(1.3462147711759695e-5);
    odd = odd * u + R(-5.8258982364526828e-5);
    even = even * u + R(5.2014676760212969e-5);
    odd = odd * u + R(0.00091838842710268089);
    even = even * u + R(-0.0060846978160408086);
    odd = odd * u + R(-0.014363803203190137);
    even = even * u + R(0.99251792483893342);
    return odd * t + even;
}

/* x^2 g(x) of Si(x) in t = 16/x - 1, x >= 8 */
INLINE realv integral_sine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(1.0837016428901042e-8);
    even = R(-2.452296478385363e-8);
    odd = odd * u + R(-1.5997263427925981e-8);
    even = even * u + R(1.0792813811437909e-7);
    odd = odd * u + R(-1.8383220167794123e-7);
    even = even * u + R(2.0361959822308905e-7);
    odd = odd * u + R(1.293906784950574e-7);
    even = even * u + R(-1.665209932743045e-6);
    odd = odd * u + R(5.1248222365441966e-6);
    even = even * u + R(-7.3988297368013315e-6);
    odd = odd * u + R(-9.8563390264665084e-6);
    even = even * u + R(9.5843402291042084e-5);
    odd = odd * u + R(-0.00026878097181738926);
    even = even * u + R(-3.1221574863510998e-5);
    odd = odd * u + R(0.0038816124123168557);
    even = even * u + R(-0.015498928164723721);
    odd = odd * u + R(-0.040897002038386284);
    even = even * u + R(0.97815412163572806);
    return odd * t + even;
}

#else

/* Si(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv integral_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(8.46146877e-5);
    odd = R(-0.000753907643);
    even = even * u + R(0.0050088674);
    odd = odd * u + R(-0.0251041778);
    even = even * u + R(0.0876348081);
    odd = odd * u + R(-0.19573549);
    even = even * u + R(0.249240706);
    odd = odd * u + R(-0.180019718);
    even = even * u + R(0.256417678);
    return odd * t + even;
}

/* x f(x) of Si(x) in t = 16/x - 1, x >= 8 */
INLINE realv integral_cosine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-5.69061207e-5);
    even = R(6.95877864e-5);
    odd = odd * u + R(0.000917777421);
    even = even * u + R(-0.00609100345);
    odd = odd * u + R(-0.0143637683);
    even = even * u + R(0.992518272);
    return odd * t + even;
}

/* x^2 g(x) of Si(x) in t = 16/x - 1, x >= 8 */
INLINE realv integral_sine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-0.000275012235);
    even = R(9.76727467e-5);
    odd = odd * u + R(0.003883049);
    even = even * u + R(-0.0155455872);
    odd = odd * u + R(-0.0408970732);
    even = even * u + R(0.978156697);
    return odd * t + even;
}

#endif
#endif
