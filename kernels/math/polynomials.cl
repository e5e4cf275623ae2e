/* The polynomials of the special functions. Written by scripts/tools/coefficients.py. */
#ifndef HALO_POLYNOMIALS
#define HALO_POLYNOMIALS

#if HALO_F64

/* (sin(x) - x)/x^3 in t = x^2, |x| <= pi/2 */
INLINE realv sine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(2.7306558712256387e-15);
    even = R(-7.64390671129415e-13);
    odd = odd * u + R(1.6058975310917623e-10);
    even = even * u + R(-2.5052107585970115e-8);
    odd = odd * u + R(2.7557319218918383e-6);
    even = even * u + R(-0.00019841269841254063);
    odd = odd * u + R(0.0083333333333333146);
    even = even * u + R(-0.16666666666666667);
    return odd * t + even;
}

/* (cos(x) - 1)/x^2 in t = x^2, |x| <= pi/2 */
INLINE realv cosine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(4.6261815121960467e-14);
    even = R(-1.1464569428804283e-11);
    odd = odd * u + R(2.0876627075623311e-9);
    even = even * u + R(-2.7557317708542685e-7);
    odd = odd * u + R(2.4801587291982343e-5);
    even = even * u + R(-0.0013888888888858984);
    odd = odd * u + R(0.041666666666666312);
    even = even * u + R(-0.49999999999999999);
    return odd * t + even;
}

/* 3 j1(x)/x in t = x^2, |x| <= 1 */
INLINE realv ball_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(3.1649049870847974e-11);
    odd = R(-5.7806123254220392e-9);
    even = even * u + R(7.5156281332292443e-7);
    odd = odd * u + R(-6.6137565984274691e-5);
    even = even * u + R(0.0035714285714030316);
    odd = odd * u + R(-0.099999999999998404);
    even = even * u + R(0.99999999999999998);
    return odd * t + even;
}

/* 2 J1(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv disc_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(2.3311896961374862e-11);
    odd = R(-5.9160614875422283e-10);
    even = even * u + R(1.2862401521498789e-8);
    odd = odd * u + R(-2.3933713234466469e-7);
    even = even * u + R(3.7369051783370156e-6);
    odd = odd * u + R(-4.8091500760639229e-5);
    even = even * u + R(0.0004989891627392956);
    odd = odd * u + R(-0.0040580789877334406);
    even = even * u + R(0.024913628784519806);
    odd = odd * u + R(-0.10949163642599006);
    even = even * u + R(0.31716752865443794);
    odd = odd * u + R(-0.51918973057183317);
    even = even * u + R(0.30303330287613267);
    odd = odd * u + R(0.16211732077179518);
    even = even * u + R(-0.11628765591198214);
    return odd * t + even;
}

/* x^(3/2) times the envelope of 2 J1(x)/x in t = 1/x^2, x >= 8 */
INLINE realv modulus_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(21393627.667677462);
    even = R(-2240559.0425211095);
    odd = odd * u + R(119189.27869176686);
    even = even * u + R(-4851.9381255051458);
    odd = odd * u + R(207.22176950340631);
    even = even * u + R(-12.333770918252715);
    odd = odd * u + R(1.2850303778926731);
    even = even * u + R(-0.30855687428010968);
    odd = odd * u + R(0.29920671027990156);
    even = even * u + R(1.5957691216057324);
    return odd * t + even;
}

/* x times the phase of J1(x), less x - pi/4, in t = 1/x^2, x >= 8 */
INLINE realv phase_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-89577152.289236687);
    even = R(9136963.8046354397);
    odd = odd * u + R(-463456.6433134387);
    even = even * u + R(17292.671528435557);
    odd = odd * u + R(-637.25725720254077);
    even = even * u + R(30.542538551718224);
    odd = odd * u + R(-2.3692162104600848);
    even = even * u + R(0.37089822578843424);
    odd = odd * u + R(-0.16406249990215439);
    even = even * u + R(0.37499999999999239);
    return odd * t + even;
}

/* J0(x) in t = x^2/32 - 1, |x| <= 8 */
INLINE realv j0_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-1.2430166156640004e-11);
    even = R(3.3794624520642999e-10);
    odd = odd * u + R(-7.9153337536856111e-9);
    even = even * u + R(1.5955848866231641e-7);
    odd = odd * u + R(-2.7177492076261759e-6);
    even = even * u + R(3.8473200057927602e-5);
    odd = odd * u + R(-0.00044354592244337687);
    even = even * u + R(0.0040580789881088297);
    odd = odd * u + R(-0.028472718610877044);
    even = even * u + R(0.14598884856785536);
    odd = odd * u + R(-0.50746804584710109);
    even = even * u + R(1.0383794611436882);
    odd = odd * u + R(-0.80808880766968711);
    even = even * u + R(-0.64846928308718208);
    odd = odd * u + R(0.93030124729585712);
    even = even * u + R(0.045829664859813757);
    return odd * t + even;
}

/* sqrt(x) times the envelope of J0(x) in t = 1/x^2, x >= 8 */
INLINE realv j0_modulus_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-9175701.425537958);
    even = R(956532.73518240811);
    odd = odd * u + R(-50434.913555320852);
    even = even * u + R(2017.1185210312289);
    odd = odd * u + R(-83.259336782598215);
    even = even * u + R(4.6589962912193689);
    odd = odd * u + R(-0.43311196437548867);
    even = even * u + R(0.082593499082013811);
    odd = odd * u + R(-0.049867785040962048);
    even = even * u + R(0.79788456080286464);
    return odd * t + even;
}

/* x times the phase of J0(x), less x + pi/4, in t = 1/x^2, x >= 8 */
INLINE realv j0_phase_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(76959411.653042986);
    even = R(-7816977.9201130502);
    odd = odd * u + R(393376.48721900172);
    even = even * u + R(-14449.577255835689);
    odd = odd * u + R(516.46028610264558);
    even = even * u + R(-23.403969195433922);
    odd = odd * u + R(1.6379073908726753);
    even = even * u + R(-0.20957012786558963);
    odd = odd * u + R(0.065104166581360052);
    even = even * u + R(-0.12499999999999337);
    return odd * t + even;
}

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

/* (sin(x) - x)/x^3 in t = x^2, |x| <= pi/2 */
INLINE realv sine_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(2.63357305e-6);
    even = R(-0.000198223724);
    odd = odd * u + R(0.0083332394);
    even = even * u + R(-0.166666659);
    return odd * t + even;
}

/* (cos(x) - 1)/x^2 in t = x^2, |x| <= pi/2 */
INLINE realv cosine_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(-2.62851981e-7);
    odd = R(2.47740449e-5);
    even = even * u + R(-0.00138886445);
    odd = odd * u + R(0.0416666591);
    even = even * u + R(-0.5);
    return odd * t + even;
}

/* 3 j1(x)/x in t = x^2, |x| <= 1 */
INLINE realv ball_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-6.46502342e-5);
    even = R(0.00357050203);
    odd = odd * u + R(-0.0999998149);
    even = even * u + R(0.999999994);
    return odd * t + even;
}

/* 2 J1(x)/x in t = x^2/32 - 1, |x| <= 8 */
INLINE realv disc_polynomial(realv t) {
    realv u = t * t, even, odd;
    odd = R(-4.8692247e-5);
    even = R(0.000508383807);
    odd = odd * u + R(-0.00405755266);
    even = even * u + R(0.0249053938);
    odd = odd * u + R(-0.109491825);
    even = even * u + R(0.317170472);
    odd = odd * u + R(-0.519189707);
    even = even * u + R(0.303032935);
    odd = odd * u + R(0.16211732);
    even = even * u + R(-0.116287649);
    return odd * t + even;
}

/* x^(3/2) times the envelope of 2 J1(x)/x in t = 1/x^2, x >= 8 */
INLINE realv modulus_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(-0.2825111);
    odd = R(0.29906028);
    even = even * u + R(1.59576925);
    return odd * t + even;
}

/* x times the phase of J1(x), less x - pi/4, in t = 1/x^2, x >= 8 */
INLINE realv phase_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(0.324983455);
    odd = R(-0.16380776);
    even = even * u + R(0.374999781);
    return odd * t + even;
}

/* J0(x) in t = x^2/32 - 1, |x| <= 8 */
INLINE realv j0_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(3.89136123e-5);
    odd = R(-0.000451057911);
    even = even * u + R(0.00405763805);
    odd = odd * u + R(-0.0284651943);
    even = even * u + R(0.145989042);
    odd = odd * u + R(-0.50747134);
    even = even * u + R(1.03837943);
    odd = odd * u + R(-0.808088219);
    even = even * u + R(-0.648469281);
    odd = odd * u + R(0.930301218);
    even = even * u + R(0.0458296649);
    return odd * t + even;
}

/* sqrt(x) times the envelope of J0(x) in t = 1/x^2, x >= 8 */
INLINE realv j0_modulus_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(0.0739604032);
    odd = R(-0.0498194914);
    even = even * u + R(0.797884519);
    return odd * t + even;
}

/* x times the phase of J0(x), less x + pi/4, in t = 1/x^2, x >= 8 */
INLINE realv j0_phase_polynomial(realv t) {
    realv u = t * t, even, odd;
    even = R(-0.178441891);
    odd = R(0.064932496);
    even = even * u + R(-0.124999853);
    return odd * t + even;
}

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
