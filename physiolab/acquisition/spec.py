"""How a device is named, on the command line and in a study: `grove:COM3,calibration=700`."""

import re
from dataclasses import dataclass
from typing import Self

from physiolab.errors import DeviceError

_LAST_OPTION = re.compile(r"(.*),\s*([a-z]+)=([^,]*)", re.DOTALL)


@dataclass(frozen=True)
class DeviceSpec:
    driver: str
    address: str = ""
    options: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        options = {}
        while match := _LAST_OPTION.fullmatch(text):
            text, options[match[2]] = match[1], match[3].replace("%2C", ",")
        driver, _, address = text.partition(":")
        return cls(
            driver.strip().lower(), address.replace("%2C", ","), tuple(sorted(options.items()))
        )

    def __str__(self) -> str:
        parts = [f"{self.driver}:{self.address}", *(f"{k}={v}" for k, v in self.options)]
        return ",".join(part.replace(",", "%2C") for part in parts)

    def option(self, key: str) -> str | None:
        return dict(self.options).get(key)

    def number(self, key: str, default: int, allowed: range) -> int:
        text = self.option(key)
        if text is None:
            return default
        if not text.isdecimal() or int(text) not in allowed:
            raise DeviceError(
                f"{key} of {self.driver}:{self.address} is {text!r}. Give a whole number from "
                f"{allowed.start} to {allowed.stop - 1}."
            )
        return int(text)

    def with_options(self, **changes: object) -> Self:
        options = dict(self.options) | {key: str(value) for key, value in changes.items()}
        return type(self)(self.driver, self.address, tuple(sorted(options.items())))
