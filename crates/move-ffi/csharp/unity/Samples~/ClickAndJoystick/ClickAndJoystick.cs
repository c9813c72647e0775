#nullable enable
using UnityEngine;

namespace Surefoot.Samples
{
    /// <summary>Put it beside a SurefootPlayer. Click on a collider to walk there, or steer with the axes.</summary>
    [RequireComponent(typeof(SurefootPlayer))]
    public sealed class ClickAndJoystick : MonoBehaviour
    {
        private const float DeadZone = 0.2f;

        private SurefootPlayer player = null!;

        private void Awake() => player = GetComponent<SurefootPlayer>();

        private void Update()
        {
            if (player.Session is not { } session || player.Hero == null)
            {
                return;
            }
            try
            {
                Steer(session, Input.GetAxisRaw("Horizontal"), Input.GetAxisRaw("Vertical"));
                if (Input.GetMouseButtonDown(0)
                    && Physics.Raycast(Camera.main.ScreenPointToRay(Input.mousePosition), out RaycastHit hit))
                {
                    session.Travel(Role.Hero, player.ToPoint(hit.point));
                }
                if (Input.GetButtonDown("Jump"))
                {
                    session.Jump(Role.Hero);
                }
            }
            catch (RefusedException refusal)
            {
                Debug.Log(refusal.Message);
            }
        }

        private static void Steer(Session session, float right, float ahead)
        {
            if ((right * right) + (ahead * ahead) < DeadZone * DeadZone)
            {
                session.StopSteering(Role.Hero);
                return;
            }
            // Up on the stick is away from the camera.
            int camera = Headings.FromDegrees(Camera.main.transform.eulerAngles.y);
            session.Steer(Role.Hero, (camera + Headings.Of(right, ahead)) & 0xffff);
        }
    }
}
