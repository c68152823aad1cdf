from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("pdep.api.urls")),
    path("", include("pdep.web.urls")),
]

handler400 = "pdep.web.errors.bad_request"
handler404 = "pdep.web.errors.not_found"
handler500 = "pdep.web.errors.server_error"
