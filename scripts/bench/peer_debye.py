"""The CPU seconds of AUSAXS's Debye sum, on one thread, of the points in a .npy file: peer_debye.py FILE"""

import sys
import time

import numpy as np
import pyausaxs

pyausaxs.settings.general(offline=True, verbose=False, warnings=False, threads=1)
points, start = np.load(sys.argv[1]), time.process_time()
pyausaxs.sasview.debye_no_ff(np.linspace(0.005, 1, 200), *points.T.copy(), np.ones(len(points)))
print(time.process_time() - start)
