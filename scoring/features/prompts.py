"""Phrases that an image is compared with, in the space that SigLIP shares between the two."""

# Directions along which people judge pictures. They give a small job a head start.
OPPOSITES = (
    ("a beautiful photo", "an ugly photo"),
    ("a stunning, breathtaking photo", "a dull, boring photo"),
    ("a professional photograph", "an amateur snapshot"),
    ("an award-winning photograph", "a badly taken photograph"),
    ("a good photo", "a bad photo"),
    ("a high quality image", "a low quality image"),
    ("a sharp photo", "a blurry photo"),
    ("a clean image", "a noisy, grainy image"),
    ("a well lit photo", "a dark, underexposed photo"),
    ("a well exposed photo", "a washed out, overexposed photo"),
    ("a colourful photo", "a drab photo"),
    ("a well composed photo", "a cluttered photo"),
    ("something pleasant", "something disgusting"),
    ("a happy scene", "a sad scene"),
    ("a peaceful scene", "a frightening scene"),
    ("a loving moment", "an angry, violent moment"),
    ("something cute", "something creepy"),
    ("something new and pristine", "something broken and dirty"),
    ("beautiful natural scenery", "an ordinary everyday object"),
    ("an exciting scene", "a calm scene"),
    ("a masterpiece of art", "a crude scribble"),
    ("a portrait of a face", "a picture with no people"),
)

PHOTOGRAPHS = (
    "a photograph",
    "a photo of a person",
    "a photo of an animal",
    "a photo of a landscape",
    "a photo of a plant",
    "a photo of a building",
    "a photo of an object",
    "a black and white photograph",
)
OTHER_PICTURES = (
    "a painting",
    "an oil painting on canvas",
    "a drawing",
    "a print or engraving",
    "clip art",
    "a cartoon illustration",
    "a screenshot",
    "a chart or diagram",
    "a logo",
    "a page of text",
)

# The beauty paper's four categories, with subjects after the machine tags of its Table 1.
SUBJECTS = {
    "people": ("a person", "a face", "a group of people"),
    "nature": ("a flower", "a plant", "trees", "a meadow", "mountains", "a natural landscape"),
    "animals": ("an animal", "an insect", "a pet", "a bird", "a dog", "a cat"),
    "urban": ("a building", "architecture", "a street", "a city", "a bridge", "a tower"),
}


def category_prompts(category: str) -> list[str]:
    return [f"a photo of {subject}" for subject in SUBJECTS.get(category.lower(), [category])]
