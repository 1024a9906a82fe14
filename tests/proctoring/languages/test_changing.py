"""Changing the language or the zone loses nobody their place, and a choice lasts through a way in."""

import pytest
from django.test import Client
from django.urls import reverse

pytestmark = pytest.mark.django_db
GLOBE = 'class="languages"'


def test_nothing_draws_the_page_of_a_mailed_link_again():
    page = Client().get(reverse("student:link")).text
    assert ("zone.js" in page, "data-reload" in page, GLOBE in page) == (True, False, False)


def test_the_answer_to_a_form_offers_no_change_that_would_lose_it():
    client, url = Client(), reverse("administration:login")
    assert (GLOBE in client.get(url).text, GLOBE in client.post(url).text) == (True, False)
