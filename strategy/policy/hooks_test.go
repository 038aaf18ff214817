package policy

import "time"

// SetLoadTime changes how long a program has to load, so that a test need not sit it out.
func (r *Runner) SetLoadTime(d time.Duration) { r.loadTime = d }
