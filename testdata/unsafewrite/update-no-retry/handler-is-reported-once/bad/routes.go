package bad

import (
	"net/http"

	"example.com/fixtures/unsafewrite/update-no-retry/handler-is-reported-once/bad/api"
)

func Routes(server *api.Server) map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{"/cordon/{name}": server.Cordon}
}
