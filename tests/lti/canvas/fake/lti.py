"""Launches, dynamic registration and the class list."""

import html
import json
import secrets

from lti import claims as names
from lti.signing import key_set
from tests.lti.canvas.fake.http import Reply, route
from tests.lti.canvas.fake.rest import paged

# lib/lti/substitutions_helper.rb
ROLES = {
    "StudentEnrollment": [f"{names.MEMBERSHIP}#Learner"],
    "StudentViewEnrollment": [f"{names.MEMBERSHIP}#Learner", names.TEST_USER],
    "TeacherEnrollment": [f"{names.MEMBERSHIP}#Instructor"],
    "TaEnrollment": [f"{names.MEMBERSHIP}/Instructor#TeachingAssistant", f"{names.MEMBERSHIP}#Instructor"],
    "DesignerEnrollment": [f"{names.MEMBERSHIP}#ContentDeveloper"],
    "Account Admin": ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"],
}
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
STORAGE_FRAME = "post_message_forwarding"


def posting(url, fields, target="_self"):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{html.escape(v)}">' for name, v in fields.items())
    form = f'<form id="lti" method="post" action="{html.escape(url)}" target="{target}">{inputs}</form>'
    return f'{form}<script>document.getElementById("lti").submit()</script>'


def login_fields(canvas, course, user, url=None, masquerader=None):
    """doc/api/lti_launch_overview.md, step 1. Each course's install is a deployment of its own."""
    hint, url = secrets.token_hex(8), url or canvas.tool["target_link_uri"]
    canvas.hints[hint] = course, user, url, masquerader
    return {
        "iss": canvas.issuer,
        "login_hint": user.subject,
        "client_id": canvas.lti_client_id,
        "deployment_id": f"{course.id}:{course.context_id}",
        "target_link_uri": url,
        "lti_message_hint": hint,
        "canvas_environment": "production",
        "lti_storage_target": STORAGE_FRAME,
    }


def _enrolments(course, user):
    return [course.enrolments.get(user, "Account Admin"), *["TaEnrollment"] * (user in course.also_assisting)]


def _custom(canvas, course, user, masquerader=None):
    """lib/lti/variable_expander.rb: a variable that does not apply stays as it is, or is reported to come as null."""
    values = {
        "$Canvas.course.id": str(course.id),
        "$Canvas.user.id": str(user.id),
        "$Canvas.membership.roles": ",".join(_enrolments(course, user)),
        "$Canvas.course.sectionIds": ",".join(map(str, course.sections.get(user, [1]))),
        # doc/api/tools_variable_substitutions.md: JSON, in the order of the ids.
        "$com.instructure.User.sectionNames": json.dumps([f"Lab {n}, Monday" for n in course.sections.get(user, [1])]),
        "$Canvas.course.sectionRestricted": user in course.limited_to_section,
        "$Person.address.timezone": user.zone,
    }
    if masquerader:
        values["$Canvas.masqueradingUser.id"] = str(masquerader.id)
    fields = canvas.tool["custom_fields"]
    return {name: values.get(variable, None if canvas.sends_null else variable) for name, variable in fields.items()}


def launch_fields(canvas, asked):
    """doc/api/lti_launch_overview.md, steps 2 and 3"""
    course, user, url, masquerader = canvas.hints.pop(asked["lti_message_hint"])
    assert (asked["client_id"], asked["redirect_uri"]) == (canvas.lti_client_id, canvas.tool["target_link_uri"])
    claims = {
        "iss": canvas.issuer,
        "aud": canvas.lti_client_id,
        "azp": canvas.lti_client_id,
        "nonce": asked["nonce"],
        "sub": user.subject,
        "name": user.name,
        names.VERSION: "1.3.0",
        names.MESSAGE_TYPE: "LtiResourceLinkRequest",
        names.DEPLOYMENT: f"{course.id}:{course.context_id}",
        names.LTI + "target_link_uri": url,
        names.CONTEXT: {"id": course.context_id, "title": course.title},
        names.RESOURCE_LINK: {"id": course.context_id},
        names.ROLES: [role for enrolment in _enrolments(course, user) for role in ROLES[enrolment]],
        names.CUSTOM: _custom(canvas, course, user, masquerader),
        "locale": user.locale,
        names.PRESENTATION: {"locale": user.locale},
        names.MEMBERSHIPS: {"context_memberships_url": f"{canvas.url}/api/lti/courses/{course.id}/names_and_roles"},
    }
    return {"id_token": canvas.signer.sign(claims), "state": asked["state"], "lti_storage_target": STORAGE_FRAME}


@route("GET", "/api/lti/authorize_redirect")
def authorise(canvas, request):
    return posting(request.query["redirect_uri"], launch_fields(canvas, request.query))


@route("GET", "/api/lti/security/jwks")
def keys(canvas, request):
    return key_set([canvas.signer])


# app/serializers/lti/ims/names_and_roles_serializer.rb: a message, with the custom fields, only if `rlid` is given.
# Lti::IMS::Providers::MembershipsProvider takes the course's own id as one.
@route("GET", "/api/lti/courses/:course_id/names_and_roles")
def members(canvas, request, course_id):
    assert request.headers["Authorization"] == "Bearer for-lti-services"
    course, listed = canvas.courses[course_id], []
    page, headers = paged(canvas, request, list(course.enrolments.items()), "limit", 50)
    for user, enrolment in page:
        listed.append({"status": "Active", "name": user.name, "user_id": user.subject, "roles": ROLES[enrolment]})
        listed[-1]["email"] = f"{user.id}@example.org"
        if request.query.get("rlid") == course.context_id:
            listed[-1]["message"] = [{names.CUSTOM: _custom(canvas, course, user), "locale": user.locale}]
    return Reply({"context": {"id": course.context_id}, "members": listed}, headers=headers)


# doc/api/registration.md, and oidc_configuration_url in app/controllers/lti/ims/dynamic_registration_controller.rb
@route("GET", "/api/lti/security/openid-configuration")
def offer(canvas, request):
    return {
        "issuer": canvas.issuer,
        "authorization_endpoint": f"{canvas.url}/api/lti/authorize_redirect",
        "registration_endpoint": f"{canvas.url}/api/lti/registrations",
        "jwks_uri": f"{canvas.url}/api/lti/security/jwks",
        "token_endpoint": f"{canvas.url}/login/oauth2/token",
        "scopes_supported": ["https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"],
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {
            "product_family_code": "canvas",
            "https://canvas.instructure.com/lti/account_name": "Example University",
            "https://canvas.instructure.com/lti/account_domain": canvas.url.removeprefix("http://"),
        },
    }


@route("POST", "/api/lti/registrations")
def register(canvas, request):
    asked, tool = request.params, request.params[TOOL]
    assert [message["placements"] for message in tool["messages"]] == [["course_navigation"]]
    assert tool["https://canvas.instructure.com/lti/privacy_level"] == "public"
    canvas.tool = {
        "oidc_initiation_url": asked["initiate_login_uri"],
        "target_link_uri": tool["target_link_uri"],
        "custom_fields": tool["custom_parameters"],
        "scopes": asked["scope"].split(),
    }
    return asked | {"client_id": canvas.lti_client_id}
