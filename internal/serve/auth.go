package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/wary/wary/internal/store"
)

const (
	sessionCookie  = "wary_session"
	sessionSeconds = 30 * 24 * 60 * 60
	loginPath      = "/login"
)

type callerKey struct{}

// Caller returns the token behind a request. Its Name is the actor for the audit log. It is zero on an open route.
func Caller(ctx context.Context) store.Token {
	token, _ := ctx.Value(callerKey{}).(store.Token)
	return token
}

// Authenticate returns the token that a request's Authorization header or session holds, or store.ErrNotFound.
func (s *Service) Authenticate(r *http.Request) (store.Token, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.tokenOf(r.Context(), secret)
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return s.tokenOf(r.Context(), cookie.Value)
	}
	return store.Token{}, store.ErrNotFound
}

func (s *Service) tokenOf(ctx context.Context, secret string) (store.Token, error) {
	if secret = strings.TrimSpace(secret); secret == "" {
		return store.Token{}, store.ErrNotFound
	}
	given, admin := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(s.options.AdminToken))
	if subtle.ConstantTimeCompare(given[:], admin[:]) == 1 {
		return store.Token{Name: "WARY_TOKEN", Role: store.Admin}, nil
	}
	return s.Store.TokenOf(ctx, secret)
}

func (s *Service) authorize(need store.Role, next http.Handler) http.Handler {
	if need == store.Anyone {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch token, err := s.Authenticate(r); {
		case err != nil:
			s.refuse(w, r, err, loginPath)
		case !token.Role.Includes(need):
			WriteProblem(w, http.StatusForbidden, "this needs a token with the role "+string(need))
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, token)))
		}
	})
}

// refuse sends a browser to the sign-in page, if there is one.
func (s *Service) refuse(w http.ResponseWriter, r *http.Request, err error, page string) {
	hasLogin := slices.ContainsFunc(s.routes, func(route Route) bool { return route.Pattern == "GET "+loginPath })
	switch {
	case !errors.Is(err, store.ErrNotFound):
		s.Fail(w, err)
	case hasLogin && strings.Contains(r.Header.Get("Accept"), "text/html"):
		http.Redirect(w, r, page, http.StatusSeeOther)
	default:
		w.Header().Set("WWW-Authenticate", "Bearer")
		WriteProblem(w, http.StatusUnauthorized, "this needs a valid token, as Authorization: Bearer TOKEN")
	}
}

func (s *Service) handleSessions() {
	setSession := func(w http.ResponseWriter, r *http.Request, secret string, seconds int) {
		http.SetCookie(w, &http.Cookie{
			Name: sessionCookie, Value: strings.TrimSpace(secret), Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			Secure: r.TLS != nil || strings.HasPrefix(s.URL, "https:"),
		})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	signIn := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secret := r.FormValue("token")
		if _, err := s.tokenOf(r.Context(), secret); err != nil {
			s.refuse(w, r, err, loginPath+"?failed=1")
			return
		}
		setSession(w, r, secret, sessionSeconds)
	})
	signOut := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { setSession(w, r, "", -1) })
	for pattern, handler := range map[string]http.Handler{"GET /session": signIn, "POST /session": signIn, "POST /session/end": signOut} {
		s.Handle(Route{Pattern: pattern, Role: store.Anyone, MaxBody: 4 << 10, Handler: handler})
	}
}
