package console

import (
	"net/http"
	"strconv"

	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
)

func (c *Console) serveApprovals(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, c.options.Guard.Pending())
}

// decide passes the operator's verdict to the guard, which checks the call again and logs it.
func (c *Console) decide(confirm bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.Atoi(r.PathValue("id"))
		if err != nil {
			access.Refuse(w, http.StatusBadRequest, "the id must be one from /api/approvals")
			return
		}
		if err := c.options.Guard.Decide(id, confirm); err != nil {
			access.Refuse(w, http.StatusConflict, err.Error())
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}
