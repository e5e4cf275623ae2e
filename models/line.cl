realv intensity(realv qx, realv qy, real intercept, real slope) {
    return (intercept + slope * qx) * (PLANAR ? intercept + slope * qy : (realv)1);
}
