from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("practice", "0001_initial")]

    operations = [
        migrations.AlterModelTable("quiz", "practice_quiz"),
        migrations.AlterModelTable("submission", "practice_submission"),
        migrations.RenameModel("Quiz", "PracticeQuiz"),
        migrations.RenameModel("Submission", "QuizAttempt"),
    ]
