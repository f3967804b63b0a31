"""The questions as a sheet for an outside survey platform, and the key to its answers."""

from vidanimator.reports.tables import csv_bytes
from vidanimator.study.questionnaire import TOP_RATING, Questionnaire, shuffled


def numbered_ratings(study: Questionnaire) -> list[tuple[str, str]]:
    """Each rating's name on the sheet, and its id. The four on a clip are in a drawn order."""
    ratings = study.ratings()
    drawn = [
        question
        for clip in study.clips
        for question in shuffled([name for name in ratings if ratings[name][0] is clip], study.seed, clip.id)
    ]
    return [(f"Q{number}", question) for number, question in enumerate(drawn, 1)]


def rating_text(study: Questionnaire, question: str) -> str:
    _, side, measure = question.split("/")
    return f"{study.wording[side]}: {study.wording[measure]}"


def question_sheets(study: Questionnaire) -> tuple[bytes, bytes]:
    """The sheet, which gives nothing away, and its key."""
    words, ratings = study.wording, study.ratings()
    scale = " | ".join([f"0 {words['lowest']}", *map(str, range(1, TOP_RATING)), f"{TOP_RATING} {words['highest']}"])
    sheet: list[list[str]] = [["", "text", study.consent, "", "", ""]] if study.consent else []
    sheet.append(["", "text", words["instructions"], "", "", ""])
    for number, asked in enumerate(study.background, 1):
        kind = "free text" if asked.kind == "text" else asked.kind
        sheet.append([f"B{number}", kind, asked.question, " | ".join(asked.options), "", ""])
    key: list[list[str]] = []
    for name, question in numbered_ratings(study):
        (clip, method, measure), side = ratings[question], question.split("/")[1]
        sheet.append([name, "rating", rating_text(study, question), scale, f"{clip.id}.mp4", f"{clip.id}.gif"])
        key.append([name, clip.id, side, clip.case, clip.category, method, measure])
    sheet.append([f"Q{len(key) + 1}", "free text", words["open"], "", "", ""])
    return (
        csv_bytes(["question", "kind", "text", "options", "video", "gif"], sheet),
        csv_bytes(["question", "clip", "side", "case", "category", "method", "measure"], key),
    )
