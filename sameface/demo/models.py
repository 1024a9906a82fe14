from django.db import models

from proctoring.vault.fields import SealedField


class PracticeQuiz(models.Model):
    title = models.CharField(max_length=100)
    proctored = models.BooleanField(default=False)

    class Meta:
        db_table = "practice_quiz"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def link(self) -> dict[str, str]:
        return {"id": f"quiz-{self.pk}", "title": self.title}


class QuizAttempt(models.Model):
    """One student's attempt. It exists from the moment that they ask for the quiz, and starts when the gate opens."""

    quiz = models.ForeignKey(PracticeQuiz, models.CASCADE, related_name="submissions")
    subject = models.CharField(max_length=50)
    number = models.PositiveIntegerField()
    answers = models.JSONField(default=dict)
    started_at = models.BigIntegerField(null=True)
    submitted_at = models.BigIntegerField(null=True)
    lease_session = models.CharField(max_length=64, blank=True)
    lease_expires_at = models.BigIntegerField(default=0)

    class Meta:
        db_table = "practice_submission"

    def __str__(self) -> str:
        return f"submission {self.pk}"


class UnsentReport(models.Model):
    claims = models.JSONField()

    def __str__(self) -> str:
        return self.claims["event"]


class PlatformKey(models.Model):
    kid = models.CharField(max_length=32)
    private_pem = SealedField()

    def __str__(self) -> str:
        return self.kid
