FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build COMMANDS=adk-run

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/adk-run /adk-run
ENV PORT=8080
EXPOSE 8080
ENTRYPOINT ["/adk-run", "serve"]
