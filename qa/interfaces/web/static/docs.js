// FastAPI's own page starts Swagger UI from an inline script, which the content security policy forbids.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#swagger", validatorUrl: null, tryItOutEnabled: true });
