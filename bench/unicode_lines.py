"""Lines on which tokenizers are apt to differ, and of which English web text has few."""

import unicodedata

ACCENTED = [
    "Café crème, naïve façade: déjà vu à Besançon.",
    "Ångström, Øresund, İstanbul, Łódź und die Größe der Straße.",
    "Příliš žluťoučký kůň úpěl ďábelské ódy.",
    "Tiếng Việt có nhiều dấu: ệ, ở, ữ, ẫ.",
    "Η γλώσσα έχει τόνους. Ёжик и йод.",  # noqa: RUF001
    "한국어 문장을 나눕니다.",
    "がぎぐげご、パピプペポ。",
]

EMOJI = [
    "Well done 👍 🎉🎉 see you😀tomorrow",
    "A skin tone 👍🏽, a flag 🇿🇦 and a family 👨\u200d👩\u200d👧\u200d👦.",
    "I ❤\ufe0f keycaps: 1\ufe0f\u20e3 ☺ ©",
]

CJK = [
    "今天天气很好。我们去公园散步吧。",
    "東京タワーは333メートルです。",
    "Mixed中文and日本語text, with 𠮷 and 𩸽 beyond the basic plane.",
    "ﾊﾝｶｸ ｶﾞｷﾞ and ＦＵＬＬ\u3000ｗｉｄｔｈ １２３！",  # noqa: RUF001
]

OTHERS = [
    "The ﬁnal oﬃce: ½ of 10 m², № 5™ … “quoted” — done.",
    "No\u00a0break, thin\u2009space, zero\u200bwidth, soft\u00adhyphen and  two spaces.",
    "مرحبا بالعالم and नमस्ते दुनिया and สวัสดีชาวโลก",
]

UNICODE_LINES = [
    *(unicodedata.normalize("NFC", line) for line in ACCENTED),
    *(unicodedata.normalize("NFD", line) for line in ACCENTED),
    *EMOJI,
    *CJK,
    *OTHERS,
]
