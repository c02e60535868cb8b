SwaggerUIBundle({
  url: `${document.body.dataset.root}/openapi.json`,
  dom_id: "#api",
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
});
