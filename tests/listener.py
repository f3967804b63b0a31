from vidanimator.reporting import Reporter


class Listener(Reporter):
    def __init__(self):
        self.warnings, self.files = [], []

    def read_file(self, path):
        self.files.append(path)

    def warn(self, message):
        self.warnings.append(message)
