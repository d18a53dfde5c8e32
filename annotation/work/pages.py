"""What is on a page."""

from hashlib import blake2b

from annotation.models import Page, Slot


def slots_in_order(page: Page) -> list[Slot]:
    """The page's units in this step's own order: random, since keys are, and stable on reload."""
    slots = page.slots.filter(reported=False).select_related("unit")
    return sorted(slots, key=lambda slot: blake2b(f"{page.step}{slot.key}".encode()).digest())
