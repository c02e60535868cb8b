"""A page with a form, which comes back with its reason when it is refused."""

from typing import Any

from litestar import Response

from parlour.hall.errors import Refused
from parlour.web.site.page_request import PageRequest
from parlour.web.site.problems import headers_of


async def form_page(
    request: PageRequest, template: str, refusal: Refused | None, **context: Any
) -> Response[str]:
    status = refusal.status if refusal else 200
    page = await request.page(f"accounts/{template}", status, refusal=refusal, **context)
    page.headers.update(headers_of(refusal) if refusal else {})
    return page
