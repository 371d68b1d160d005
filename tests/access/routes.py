"""Every route, and who may use it. A new route needs a line here, or the walk fails.

    route(NAME, WHO, "arguments", get=QUERY, post=BODY, ...)

An argument, or a "{value}" in a query or body, is a key of the world's ids; other arguments stand as they are.
With no method given, the route is fetched with GET.
"""

from dataclasses import dataclass, field

MEMBERS = {"viewer", "editor", "owner"}
EDITORS = {"editor", "owner"}
STAFF = {"curator", "recipient"}
SIGNED_IN = {"outsider", *MEMBERS, *STAFF}
EVERYONE = {"anonymous", *SIGNED_IN}


@dataclass(frozen=True)
class Who:
    """Those who `may` are served; others who `know` of the object get 403, and the rest get 404."""

    may: set
    know: set = field(default_factory=set)


PUBLIC = Who(EVERYONE)
ANY_USER = Who(SIGNED_IN)
NOBODY = Who(set())
MEMBER = Who(MEMBERS)
EDITOR = Who(EDITORS, MEMBERS)
OWNER = Who({"owner"}, MEMBERS)
ANALYST = Who(MEMBERS | STAFF)
READER = Who(MEMBERS | {"curator"}, ANALYST.may)
KEEPER = Who(EDITORS | {"curator"}, ANALYST.may)
RECIPIENT = Who({"recipient"})
RECIPIENT_BARRED = Who(set(), {"recipient"})
ANY_STAFF = Who(STAFF)
CURATOR = Who({"curator"})
SUPERUSER = Who(set(), STAFF)

FILE = object()


@dataclass(frozen=True)
class Route:
    name: str
    who: Who
    arguments: list
    requests: dict
    # What those who may get, if that is not a success or a redirect.
    status: int | None


def route(name, who, arguments="", *, status=None, **requests):
    return Route(name, who, arguments.split(), requests or {"get": {}}, status)


NAMED = {"name": "Renamed"}
JOB = {"corpora": ["{corpus}"], "method": "delta", "mfw": 20}
SEEN = {"seen": "{version}"}
LABELS = {"author": "A", "work": "One", "language": "en"}
PASTED = {"title": "Note", "text": "Some words."}

PROJECTS = [
    route("home", ANY_USER),
    route("account", ANY_USER),
    route("held-form", ANY_USER),
    route("notices", ANY_USER, get={}, post={}),
    route("new-project", ANY_USER, get={}, post=NAMED),
    route("import-project", ANY_USER, get={}, post={"archive": FILE}),
    route("project", MEMBER, "project"),
    route("activity", MEMBER, "project"),
    route("project-settings", MEMBER, "project"),
    route("project-settings", EDITOR, "project", post=NAMED),
    route("export-project", OWNER, "project"),
    route("delete-project", OWNER, "project", get={}, post=NAMED),
    route("members", MEMBER, "project"),
    route("members", OWNER, "project", post={"role": "owner"}),
    route("set-role", OWNER, "project viewer", post={"role": "owner"}),
    route("remove-member", Who({"owner", "editor"}, MEMBERS), "project editor", post={}),
    route("withdraw-invitation", OWNER, "project invitation", post={}),
    route("invitation", PUBLIC, "invitation_token", get={}, post={}),
    route("sign-in-link", PUBLIC, "user sign_in_token"),
    route("api-tokens", ANY_USER, get={}, post=NAMED),
    route("revoke-token", Who({"owner"}), "token", post={}),
    route("health", PUBLIC),
    route("operations", Who(STAFF, SIGNED_IN)),
    route("chart-library", PUBLIC, head={}),
]

CORPORA = [
    route("new-corpus", EDITOR, "project", get={}, post=NAMED),
    *(
        route(f"corpus{tab}", ANALYST, "corpus")
        for tab in ("", "-texts", "-checks", "-frequencies", "-export")
    ),
    route("corpus-concordance", ANALYST, "corpus", get={"q": "the"}),
    route("corpus-concordance", READER, "corpus", get={"q": "the", "download": ""}),
    *(route("corpus-export", READER, "corpus", get={"format": kind}) for kind in ("texts", "csv")),
    route("edit-corpus", KEEPER, "corpus", get={}, post=NAMED),
    route("delete-corpus", KEEPER, "corpus", get={}, post={"purge": "on"}),
    route("deleted-texts", KEEPER, "corpus", get={}, post={"confirmed": "", "names": ["Gone.txt"]}),
    route("retag", KEEPER, "corpus", post={}),
    route("change-texts", KEEPER, "corpus", post={"texts": ["{text}"], "change": "delete"}),
    route("merge-authors", KEEPER, "corpus", post={}),
    route("upload", KEEPER, "corpus", post={"uploads": FILE}),
    route("paste", KEEPER, "corpus", get={}, post=PASTED),
    route("batch", ANALYST, "batch"),
    route("change-columns", KEEPER, "batch", post={"file": "a.csv", "heading": "Body", "role": "text"}),
    route("text", ANALYST, "text", get={"start": 0, "end": 5000}),
    route("text-cuts", READER, "text"),
    route("text-original", READER, "text"),
    route("sentence", READER, "text 0"),
    route("edit-text", KEEPER, "text", get={}, post=LABELS),
    *(
        route(name, KEEPER, "text", post=SEEN)
        for name in (
            "cut-text",
            "restore-cut",
            "revert-text",
            "unpool",
            "mark-part",
            "split-text",
            "undo-split",
        )
    ),
    route("comment-on-text", MEMBER, "project text", post={"body": "Hm."}),
    route("comment-on-text", RECIPIENT, "receiving text", post={"body": "Hm."}),
    route("new-selection", EDITOR, "project", get={}, post=NAMED | {"corpora": ["{corpus}"]}),
    *(route(f"selection{tab}", MEMBER, "selection") for tab in ("", "-texts", "-frequencies")),
    route("selection-concordance", MEMBER, "selection", get={"q": "the"}),
    route("selection-export", MEMBER, "selection", get={"format": "csv"}),
    route("edit-selection", EDITOR, "selection", get={}, post=NAMED | {"corpora": ["{corpus}"]}),
    route("delete-selection", EDITOR, "selection", post={}),
]

RUNS = [
    route("questions", EDITOR, "project"),
    route("new-run", EDITOR, "project attribute", get={"from": "{run}"}, post=JOB),
    route("runs", MEMBER, "project", get={"with": "{second_run}"}),
    route("compare-runs", MEMBER, "project", get={"runs": ["{run}", "{second_run}"]}),
    route("run", MEMBER, "run"),
    route("edit-run", EDITOR, "run", get={}, post=NAMED),
    route("delete-run", OWNER, "run", get={}, post={}),
    *(route(name, EDITOR, "run", post={}) for name in ("cancel-run", "retry-run", "repeat-run", "pin-run")),
    route("closer-look", EDITOR, "run", post={"text": "Unknown_Five.txt"}),
    *(route(name, OWNER, "run", post={}) for name in ("publish-run", "unpublish-run")),
    route("published", PUBLIC, "published_token"),
    route("comment-on-run", MEMBER, "run", post={"body": "Hm."}),
    route("delete-comment", EDITOR, "comment", post={}),
    *(route(name, MEMBER, "run") for name in ("court", "court-pdf")),
    route("edit-case", EDITOR, "run", get={}, post={"analyst": "The analyst"}),
    route("export-run", EDITOR, "run"),
    route("export-run", RECIPIENT, "borrowed_run"),
    route("run-text", MEMBER, "run 0"),
    route("run-sentence", MEMBER, "run 0 0"),
    route("shading", MEMBER, "run 0 2"),
    route("run-figure", MEMBER, "run 0 0 csv"),
    route("run-file", MEMBER, "run wordlist.txt"),
    # Drawing the charts takes seconds, so the downloads that need them are made once, in test_text_stays_text.
    route("run-report", MEMBER, "run unknown", status=404),
    route("run", RECIPIENT, "borrowed_run"),
    route("run-text", RECIPIENT, "borrowed_run 0", get={"start": 0, "end": 5000}),
    route("run-sentence", RECIPIENT_BARRED, "borrowed_run 0 0"),
    route("shading", RECIPIENT, "borrowed_run 0 2", status=404),
    route("export-project", RECIPIENT, "receiving"),
]

API = [
    route("api:openapi-json", PUBLIC),
    route("api:openapi-view", PUBLIC),
    route("api:api-root", PUBLIC, status=404),
    route("api:read_specs", ANY_USER),
    route("api:list_projects", ANY_USER),
    route("api:create_project", ANY_USER, post=NAMED),
    route("api:import_project", ANY_USER, post={"archive": FILE}, status=409),
    *(
        route(f"api:{name}", MEMBER, "project")
        for name in ("read_project", "list_members", "list_corpora", "list_selections", "list_runs")
    ),
    route("api:change_project", EDITOR, "project", patch=NAMED),
    route("api:delete_project", OWNER, "project", delete={}),
    route("api:invite", OWNER, "project", post={"role": "owner"}),
    route("api:export_project", OWNER, "project"),
    route("api:create_corpus", EDITOR, "project", post=NAMED),
    route("api:delete_corpus", KEEPER, "corpus", delete={}),
    route("api:upload_files", KEEPER, "corpus", post={"files": FILE}),
    route("api:choose_columns", KEEPER, "batch", post={"file": "a.csv", "columns": {}}, status=409),
    route("api:read_upload", Who(READER.may), "batch"),
    route("api:list_texts", ANALYST, "corpus"),
    route("api:list_frequencies", ANALYST, "corpus"),
    route("api:search", READER, "corpus", get={"phrase": "the"}),
    route("api:read_text", ANALYST, "text"),
    route("api:change_text", KEEPER, "text", patch={"author": "B"}),
    route("api:delete_text", KEEPER, "text", delete={}),
    route("api:read_content", READER, "text"),
    route("api:read_structure", READER, "text"),
    route("api:split_text", KEEPER, "text", post={"at": [100]}),
    route("api:undo_split", KEEPER, "text", post={}, status=409),
    route(
        "api:submit_run", EDITOR, "project", post={"corpora": ["{corpus}"], "options": {"method": "delta"}}
    ),
    *(route(f"api:{name}", MEMBER, "run") for name in ("read_run", "read_result", "list_comments")),
    route("api:read_result", RECIPIENT, "borrowed_run"),
    route("api:change_run", EDITOR, "run", patch=NAMED),
    route("api:cancel_run", EDITOR, "run", post={}),
    route("api:retry_run", EDITOR, "run", post={}, status=409),
    route("api:repeat_run", EDITOR, "run", post={}),
    route("api:read_case", MEMBER, "run"),
    route("api:change_case", EDITOR, "run", patch={"analyst": "The analyst"}),
    *(route(f"api:{name}", MEMBER, "run", status=409) for name in ("court_report", "read_agreement")),
    route("api:export_run", EDITOR, "run"),
    route("api:export_run", RECIPIENT, "borrowed_run", status=409),
    route("api:delete_run", OWNER, "run", delete={}),
    route("api:add_comment", MEMBER, "run", post={"body": "Hm."}),
    route("api:delete_comment", EDITOR, "comment", delete={}),
]

ACCOUNTS = [
    *(
        route(f"account_{name}", PUBLIC)
        for name in (
            *("login", "logout", "inactive", "signup", "email_verification_sent", "confirm_login_code"),
            *("reset_password", "reset_password_done", "reset_password_from_key_done"),
        )
    ),
    route("account_confirm_email", ANY_USER, "wrong-key"),
    route("account_reset_password_from_key", PUBLIC, "1 wrong-key"),
    *(route(f"account_{name}", ANY_USER) for name in ("email", "change_password", "set_password")),
    route("account_reauthenticate", Who(set(), SIGNED_IN)),
    route("account_request_reauthentication_code", Who(set(), SIGNED_IN)),
    route("account_confirm_reauthentication_code", ANY_USER),
]


def model_admin(app, model, *, curated=False, add=False, change=False, delete=False):
    """A curator gets the lists and forms of `curated` models, and may do with them what the flags say."""
    anyone, own = (ANY_STAFF, CURATOR) if curated else (SUPERUSER, SUPERUSER)
    barred = Who(set(), own.may | own.know)
    prefix, path = f"admin:{app}_{model}", f"admin/{app}/{model}/<path:object_id>/"
    return [
        route(f"{prefix}_changelist", anyone),
        route(f"{prefix}_add", anyone if add else SUPERUSER),
        route(f"{prefix}_history", own, model),
        route(f"{prefix}_change", own, model),
        route(f"{prefix}_change", own if change else barred, model, post={}),
        route(f"{prefix}_delete", own if delete else barred, model, post={"answered": "yes"}),
        route(path, ANY_STAFF, model),
    ]


ADMIN = [
    *model_admin("corpora", "corpus", curated=True, add=True, change=True, delete=True),
    *model_admin("corpora", "text", curated=True, change=True, delete=True),
    *(
        one
        for model in ("author", "work")
        for one in model_admin("corpora", model, curated=True, change=True)
    ),
    *(
        one
        for model in ("upload", "version", "annotation")
        for one in model_admin("corpora", model, curated=True)
    ),
    *(one for model in ("user", "project", "job") for one in model_admin("projects", model)),
    *(one for model in ("run", "featurevector") for one in model_admin("analysis", model)),
    route(
        "admin:corpora_corpus_upload", CURATOR, "corpus", get={}, post={"answered": "yes", "uploads": FILE}
    ),
    route("admin:corpora_tagger_changelist", SUPERUSER, get={}, post={"remove": "nl"}),
    route("admin:auth_user_password_change", SUPERUSER, "user", get={}, post={}),
    *(
        route(f"admin:{name}", ANY_STAFF)
        for name in ("index", "jsi18n", "password_change", "password_change_done")
    ),
    route("admin:search", ANY_STAFF, get={"s": "e", "extended": "1"}),
    route(
        "admin:autocomplete",
        ANY_STAFF,
        get={"app_label": "corpora", "model_name": "text", "field_name": "corpus"},
    ),
    route("admin:app_list", ANY_STAFF, "corpora"),
    route("admin:app_list", NOBODY, "projects"),
    route("admin:login", Who(STAFF, SIGNED_IN)),
    route("admin:logout", ANY_USER, post={}),
    route("admin:view_on_site", NOBODY, "1 project"),
    route("admin-shortcut", NOBODY, "project"),
    route("admin/(?P<url>.*)$", NOBODY, "nothing"),
]

ROUTES = [*PROJECTS, *CORPORA, *RUNS, *API, *ACCOUNTS, *ADMIN]

# The outsider's requests to their own project, naming this project's objects. Each must change nothing.
SMUGGLING = [
    route("new-run", NOBODY, "elsewhere attribute", post=JOB, get={"from": "{run}"}),
    route("new-run", NOBODY, "elsewhere attribute", post={"selections": ["{selection}"], "method": "delta"}),
    route(
        "new-selection",
        NOBODY,
        "elsewhere",
        post=NAMED | {"corpora": ["{corpus}"]},
        get={"corpora": "{corpus}"},
    ),
    route("runs", NOBODY, "elsewhere", get={"with": "{run}", "by": "owner"}),
    route("compare-runs", NOBODY, "elsewhere", get={"runs": ["{other_run}", "{run}"]}),
    route("comment-on-text", NOBODY, "elsewhere text", post={"body": "Hm."}),
    route("set-role", NOBODY, "elsewhere viewer", post={"role": "owner"}),
    route("remove-member", NOBODY, "elsewhere viewer", post={}),
    route("withdraw-invitation", NOBODY, "elsewhere invitation", post={}),
    route("change-texts", NOBODY, "other_corpus", post={"texts": ["{text}"], "change": "questioned"}),
    route(
        "change-texts",
        NOBODY,
        "other_corpus",
        post={"texts": ["{text}"], "change": "delete", "confirmed": ""},
    ),
    route("revert-text", NOBODY, "other_text", post={"seen": "{other_version}", "version": "{version}"}),
    route("api:submit_run", NOBODY, "elsewhere", post={"corpora": ["{other_corpus}", "{corpus}"]}),
    route("api:submit_run", NOBODY, "elsewhere", post={"selections": ["{selection}"]}),
]
