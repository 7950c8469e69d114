"""The pages of the window, in the order of work. Each is imported and built on first visit."""

#: Each title's class. It takes the session, and is a :class:`gui.pages.page.Page`.
PAGES = {
    "Data": "gui.pages.data:DataPage",
    "Profiles": "gui.pages.profiles:ProfilesPage",
    "Panel": "gui.pages.panel:PanelPage",
    "Validation": "gui.pages.validation:ValidationPage",
    "Subtypes": "gui.pages.subtypes:SubtypesPage",
    "Score patient": "gui.pages.score:ScorePage",
    "Report": "gui.pages.report:ReportPage",
}
