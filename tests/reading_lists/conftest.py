import io
import zipfile

import pytest

from memex.limits import Limits
from memex.reading_lists import read_list


@pytest.fixture
def read():
    def read(data, limits=None, **options):
        data = data.encode() if isinstance(data, str) else data
        return read_list(data, "list", limits or Limits(), **options)

    return read


@pytest.fixture
def zipped():
    def zipped(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        return buffer.getvalue()

    return zipped
