"""A finished match's results, as files for its host to download."""

from codecs import BOM_UTF8

from litestar import Response, Router, get
from litestar.params import FromPath

from parlour.content.writing import workbook_in_slices
from parlour.hall.meter.visits import in_slices
from parlour.hall.results import results_for
from parlour.web.site.page_request import PageRequest
from parlour.web.site.spreadsheets import spreadsheet

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@get("/results.csv")
async def as_csv(request: PageRequest, id: FromPath[str]) -> Response[bytes]:
    now, viewer = await request.table(id)
    rows = await results_for(request.hall, now.table, viewer)
    lines = [spreadsheet([row]).removeprefix(BOM_UTF8) async for row in in_slices(rows)]
    return _download(b"".join([BOM_UTF8, *lines]), "text/csv", f"{now.table.id}.csv")


@get("/results.xlsx")
async def as_workbook(request: PageRequest, id: FromPath[str]) -> Response[bytes]:
    now, viewer = await request.table(id)
    rows = await results_for(request.hall, now.table, viewer)
    body = await workbook_in_slices({"Results": rows})
    return _download(body, _WORKBOOK, f"{now.table.id}.xlsx")


def _download(body: bytes, media_type: str, name: str) -> Response[bytes]:
    headers = {"content-disposition": f'attachment; filename="results-{name}"'}
    return Response(body, media_type=media_type, headers=headers)


ROUTES = [
    Router("/matches/{id:str}", route_handlers=[as_csv, as_workbook], include_in_schema=False)
]
