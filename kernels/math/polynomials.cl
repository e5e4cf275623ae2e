/* The polynomials of the special functions. Written by scripts/tools/coefficients.py. */
#ifndef HALO_POLYNOMIALS
#define HALO_POLYNOMIALS

#if HALO_F64

/* (sin(x) - x)/x^3 in t = x^2, |x| <= pi/2 */
INLINE realv sine_polynomial(realv t) {
    realv p = R(2.7306558712256387e-15);
    p = p * t + R(-7.64390671129415e-13);
    p = p * t + R(1.6058975310917623e-10);
    p = p * t + R(-2.5052107585970115e-8);
    p = p * t + R(2.7557319218918383e-6);
    p = p * t + R(-0.00019841269841254063);
    p = p * t + R(0.0083333333333333146);
    p = p * t + R(-0.16666666666666667);
    return p;
}

/* (cos(x) - 1)/x^2 in t = x^2, |x| <= pi/2 */
INLINE realv cosine_polynomial(realv t) {
    realv p = R(4.6261815121960467e-14);
    p = p * t + R(-1.1464569428804283e-11);
    p = p * t + R(2.0876627075623311e-9);
    p = p * t + R(-2.7557317708542685e-7);
    p = p * t + R(2.4801587291982343e-5);
    p = p * t + R(-0.0013888888888858984);
    p = p * t + R(0.041666666666666312);
    p = p * t + R(-0.49999999999999999);
    return p;
}

/* 3 j1(x)/x in t = x^2, |x| <= 1 */
INLINE realv ball_polynomial(realv t) {
    realv p = R(3.1649049870847974e-11);
    p = p * t + R(-5.7806123254220392e-9);
    p = p * t + R(7.5156281332292443e-7);
    p = p * t + R(-6.6137565984274691e-5);
    p = p * t + R(0.0035714285714030316);
    p = p * t + R(-0.099999999999998404);
    p = p * t + R(0.99999999999999998);
    return p;
}

/* 2 J1(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv disc_polynomial(realv t) {
    realv p = R(2.3311896961374862e-11);
    p = p * t + R(-5.9160614875422283e-10);
    p = p * t + R(1.2862401521498789e-8);
    p = p * t + R(-2.3933713234466469e-7);
    p = p * t + R(3.7369051783370156e-6);
    p = p * t + R(-4.8091500760639229e-5);
    p = p * t + R(0.0004989891627392956);
    p = p * t + R(-0.0040580789877334406);
    p = p * t + R(0.024913628784519806);
    p = p * t + R(-0.10949163642599006);
    p = p * t + R(0.31716752865443794);
    p = p * t + R(-0.51918973057183317);
    p = p * t + R(0.30303330287613267);
    p = p * t + R(0.16211732077179518);
    p = p * t + R(-0.11628765591198214);
    return p;
}

/* x^(3/2) times the envelope of 2 J1(x)/x in t = 1/x^2, x >= 8 */
INLINE realv modulus_polynomial(realv t) {
    realv p = R(21393627.667677462);
    p = p * t + R(-2240559.0425211095);
    p = p * t + R(119189.27869176686);
    p = p * t + R(-4851.9381255051458);
    p = p * t + R(207.22176950340631);
    p = p * t + R(-12.333770918252715);
    p = p * t + R(1.2850303778926731);
    p = p * t + R(-0.30855687428010968);
    p = p * t + R(0.29920671027990156);
    p = p * t + R(1.5957691216057324);
    return p;
}

/* x times the phase of J1(x), less x - pi/4, in t = 1/x^2, x >= 8 */
INLINE realv phase_polynomial(realv t) {
    realv p = R(-89577152.289236687);
    p = p * t + R(9136963.8046354397);
    p = p * t + R(-463456.6433134387);
    p = p * t + R(17292.671528435557);
    p = p * t + R(-637.25725720254077);
    p = p * t + R(30.542538551718224);
    p = p * t + R(-2.3692162104600848);
    p = p * t + R(0.37089822578843424);
    p = p * t + R(-0.16406249990215439);
    p = p * t + R(0.37499999999999239);
    return p;
}

#else

/* (sin(x) - x)/x^3 in t = x^2, |x| <= pi/2 */
INLINE realv sine_polynomial(realv t) {
    realv p = R(2.63357305e-6);
    p = p * t + R(-0.000198223724);
    p = p * t + R(0.0083332394);
    p = p * t + R(-0.166666659);
    return p;
}

/* (cos(x) - 1)/x^2 in t = x^2, |x| <= pi/2 */
INLINE realv cosine_polynomial(realv t) {
    realv p = R(-2.62851981e-7);
    p = p * t + R(2.47740449e-5);
    p = p * t + R(-0.00138886445);
    p = p * t + R(0.0416666591);
    p = p * t + R(-0.5);
    return p;
}

/* 3 j1(x)/x in t = x^2, |x| <= 1 */
INLINE realv ball_polynomial(realv t) {
    realv p = R(-6.46502342e-5);
    p = p * t + R(0.00357050203);
    p = p * t + R(-0.0999998149);
    p = p * t + R(0.999999994);
    return p;
}

/* 2 J1(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv disc_polynomial(realv t) {
    realv p = R(-4.8692247e-5);
    p = p * t + R(0.000508383807);
    p = p * t + R(-0.00405755266);
    p = p * t + R(0.0249053938);
    p = p * t + R(-0.109491825);
    p = p * t + R(0.317170472);
    p = p * t + R(-0.519189707);
    p = p * t + R(0.303032935);
    p = p * t + R(0.16211732);
    p = p * t + R(-0.116287649);
    return p;
}

/* x^(3/2) times the envelope of 2 J1(x)/x in t = 1/x^2, x >= 8 */
INLINE realv modulus_polynomial(realv t) {
    realv p = R(-0.2825111);
    p = p * t + R(0.29906028);
    p = p * t + R(1.59576925);
    return p;
}

/* x times the phase of J1(x), less x - pi/4, in t = 1/x^2, x >= 8 */
INLINE realv phase_polynomial(realv t) {
    realv p = R(0.324983455);
    p = p * t + R(-0.16380776);
    p = p * t + R(0.374999781);
    return p;
}

#endif
#endif
