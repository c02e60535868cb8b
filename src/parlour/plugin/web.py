"""A [plugin's](plugins.md) routes and sockets are written with these names."""

from parlour.engine import as_json, look_up, say
from parlour.web.api.schemas import PROBLEMS, TOKEN, Problem
from parlour.web.live.view import LiveView, Pace
from parlour.web.site.content.uploads import LARGEST_FORM, Sent, sent_file
from parlour.web.site.editing import LARGEST_EDIT, Edit, edit_draft
from parlour.web.site.page_request import Form
from parlour.web.site.problems import as_problem
from parlour.web.site.serving_plugins import Request, Server
from parlour.web.site.spreadsheets import spreadsheet
from parlour.web.transport.loopback import only_this_computer
from parlour.web.transport.sockets import Socket

__all__ = [
    "LARGEST_EDIT",
    "LARGEST_FORM",
    "PROBLEMS",
    "TOKEN",
    "Edit",
    "Form",
    "LiveView",
    "Pace",
    "Problem",
    "Request",
    "Sent",
    "Server",
    "Socket",
    "as_json",
    "as_problem",
    "edit_draft",
    "look_up",
    "only_this_computer",
    "say",
    "sent_file",
    "spreadsheet",
]
