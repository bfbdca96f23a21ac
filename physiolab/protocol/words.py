"""What a participant reads outside the steps. A protocol in another language replaces it all."""

from physiolab.documents import Section


class Consent(Section):
    title: str
    text: str
    agree: str = "I agree to take part"
    decline: str = "I do not want to take part"


class Words(Section):
    next: str = "Continue"
    confirm: str = "Confirm answer"
    stop_video: str = "Stop video"
    leave: str = "Leave the study"
    leave_question: str = "Leave the study? This ends the whole session, not only this part."
    leave_no: str = "No, carry on"
    leave_yes: str = "Yes, leave the study"
    pause_title: str = "A short break"
    pause_text: str = "Please wait. The session will go on in a moment."
    resume_title: str = "Welcome back"
    resume_text: str = "The session goes on from where it stopped."
    end_title: str = "Thank you"
    end_text: str = "The session has ended. The researcher will be with you in a moment."
