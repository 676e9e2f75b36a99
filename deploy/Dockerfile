FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /wary ./cmd/wary

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /wary /wary
ENTRYPOINT ["/wary"]
