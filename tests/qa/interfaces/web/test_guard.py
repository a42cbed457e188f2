import pytest


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]", "[::1]:8000"])
def test_loopback_names_are_taken(http, host):
    assert http.get("/api/health", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example:80", "localhost:80@other.example", ""])
@pytest.mark.parametrize("path", ["/", "/api/health"])
def test_a_foreign_host_is_refused(http, host, path):
    response = http.get(path, headers={"Host": host})
    assert response.status_code == 403
    assert "--allow-host" in response.json()["detail"]


def test_only_the_servers_own_origin_is_taken(http):
    own = str(http.base_url).rstrip("/")
    origins = {own: 200, "null": 403, "http://other.example": 403, "http://127.0.0.1:1": 403, f"{own}.example": 403}
    assert {origin: http.get("/api/info", headers={"Origin": origin}).status_code for origin in origins} == origins


def test_a_name_can_be_allowed(serve, service):
    headers = {"Host": "qa.example", "Origin": "https://qa.example"}
    assert serve(service, hosts=["QA.example"]).get("/api/health", headers=headers).status_code == 200


def test_the_api_needs_the_token_and_the_page_does_not(serve, service):
    http = serve(service, token="sesame")
    sent = {b"": 401, b"Bearer": 401, b"Bearer sesam": 401, b"Bearer s\xe9same": 401, b"Basic sesame": 401}
    sent |= {b"Bearer sesame": 200, b"bearer sesame": 200}
    assert {value: http.get("/api/info", headers={"Authorization": value}).status_code for value in sent} == sent
    assert http.get("/%61pi/info").status_code == 401
    assert http.get("/").status_code == 200
    assert "HTTPBearer" in http.get("/openapi.json").json()["components"]["securitySchemes"]


@pytest.mark.parametrize("path", ["/", "/docs", "/static/main.js", "/api/health", "/nowhere"])
def test_every_reply_has_the_policy(http, path):
    headers = http.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
