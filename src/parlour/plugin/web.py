"""What a plugin's routes and sockets are written with. Routes are Litestar's handlers."""

from parlour.engine.display import as_json
from parlour.web.api.schemas import PROBLEMS, TOKEN, Problem
from parlour.web.content.uploads import LARGEST_FORM, Sent, sent_file
from parlour.web.editing import LARGEST_EDIT, Edit, edit_draft
from parlour.web.loopback import only_this_computer
from parlour.web.page_request import Form
from parlour.web.problems import as_problem
from parlour.web.serving_plugins import Request, Server, Socket
from parlour.web.spreadsheets import spreadsheet

__all__ = [
    "LARGEST_EDIT",
    "LARGEST_FORM",
    "PROBLEMS",
    "TOKEN",
    "Edit",
    "Form",
    "Problem",
    "Request",
    "Sent",
    "Server",
    "Socket",
    "as_json",
    "as_problem",
    "edit_draft",
    "only_this_computer",
    "sent_file",
    "spreadsheet",
]
