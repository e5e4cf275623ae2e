---@meta
-- Fourier transforms and correlation: lua/halo/array/fourier.lua.

---@class halo.FourierOptions
---@field last_axes? integer how many of the last axes to act on, by default all; the others are a batch

---@class halo.RealFourierOptions: halo.FourierOptions
---@field shape? integer|integer[] the result's last size or sizes; by default the last is even

---@class halo.FrequencyOptions
---@field device? halo.DeviceChoice
---@field precision? "f32"|"f64" by default "f64"

---@class halo.CorrelationOptions
---@field mode? "circular"|"full"|"same"|"valid" by default "circular", which needs equal shapes

---@class halo
local halo = {}

---@class halo.Arrays
local Arrays = {}

---The discrete Fourier transform over one to three axes. It is the sum of x[j] exp(-2 pi i j k / n), with j and k
---from 0, in c64 for f16, f32 and c64, and otherwise c128.
---@param x halo.Buffer
---@param options? halo.FourierOptions
---@return halo.Buffer
function Arrays.fft(x, options) end

---The inverse of `fft`, which divides by the number of points.
---@param spectrum halo.Buffer
---@param options? halo.FourierOptions
---@return halo.Buffer
function Arrays.ifft(spectrum, options) end

---The Fourier transform of real values, without the negative frequencies of the last axis: n // 2 + 1 of its n remain.
---@param x halo.Buffer
---@param options? halo.FourierOptions
---@return halo.Buffer
function Arrays.rfft(x, options) end

---The inverse of `rfft`. A half spectrum does not say if the last size was odd, so give that size or the shape.
---@param half halo.Buffer
---@param options? halo.RealFourierOptions|integer
---@return halo.Buffer
function Arrays.irfft(half, options) end

---A copy with the zero frequency moved to the centre, index n // 2 + 1 of each axis.
---@param spectrum halo.Buffer
---@param options? halo.FourierOptions
---@return halo.Buffer
function Arrays.fftshift(spectrum, options) end

---The inverse of `fftshift`.
---@param spectrum halo.Buffer
---@param options? halo.FourierOptions
---@return halo.Buffer
function Arrays.ifftshift(spectrum, options) end

---The frequency of each entry of an `fft` of n points, in cycles per unit of `spacing`. Times 2 pi, that is q.
---@param n integer
---@param spacing? number between the points; by default 1
---@param options? halo.FrequencyOptions
---@return halo.Buffer
function halo.fftfreq(n, spacing, options) end

---The frequency of each entry of an `rfft` of n points, in cycles per unit of `spacing`.
---@param n integer
---@param spacing? number between the points; by default 1
---@param options? halo.FrequencyOptions
---@return halo.Buffer
function halo.rfftfreq(n, spacing, options) end

---The cross-correlation of two arrays of one to three axes: at lag k, the sum of a[j + k] conj(b[j]).
---
---By default the shapes are equal, indices wrap round, and the first entry is lag 0. The other modes pad with zeros,
---as in SciPy: "full" gives every lag from 1 - #b, "same" the middle #a of those, and "valid" those at which one
---array lies wholly within the other.
---@param a halo.Buffer
---@param b halo.Buffer
---@param options? halo.CorrelationOptions
---@return halo.Buffer
function Arrays.correlate(a, b, options) end
